-- How the scripted player fares, on as many seeds as DUNGEON_RUNS asks for.

local bot = require "spec.bot"
local game = require "spec.game"

local RUNS = tonumber(os.getenv "DUNGEON_RUNS")

local function measure(levels)
  local wins, rooms, seconds, diamonds = 0, 0, 0, 0
  for seed = 1, RUNS do
    local world = game.open { seed = seed }
    world:command "/bank 10000"
    for name, level in pairs(levels) do
      for _ = 1, level do
        world:command("/buy " .. name)
      end
    end
    local result =
      assert(bot.play(world:choose("hub"):choose "descend", 900), "stuck on seed " .. seed)
    wins, rooms = wins + (result.won and 1 or 0), rooms + result.rooms
    seconds, diamonds = seconds + result.seconds, diamonds + result.diamonds
    game.clean()
  end
  local line = "won %d of %d; a run has %.1f rooms, %.0f s and %.0f diamonds banked"
  print(line:format(wins, RUNS, rooms / RUNS, seconds / RUNS, diamonds / RUNS))
  return wins
end

if RUNS then
  it("wins more often with upgrades", function()
    local bare = measure {}
    measure { damage = 2, range = 2, health = 2, arrows = 1 }
    assert.is_true(measure { damage = 5, range = 5, health = 5, arrows = 3 } > bare)
  end)
end
