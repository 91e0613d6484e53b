-- A scripted player. It reads what the screen shows, and acts only through inputs. It decides ten
-- times a second, is slow to notice an attack, misses some, and aims a little off.

local bot = {}

local THINK, REACTION, ALERTNESS, AIM_ERROR = 0.1, 0.22, 0.6, 0.12

-- It is told the last room that it made for, whose middle is slow to find.
local LOOK = [[
  local known, heart = %d, ai.vector(%.17g, %.17g)
  local tiles, stats = require "tiles", require("items").stats(run)
  local seen = { screen = memory.screen, now = ai.now(), at = hero.position, threats = {},
    wounds = stats.health - hero.health, stats = stats, dash = hero.memory.next_dash or 0 }
  local function threat(at, reach, since)
    if hero:distance_to(at) < reach then table.insert(seen.threats, { at = at, since = since }) end
  end
  for _, foe in ipairs(run.foes) do
    if foe.valid then
      local way = foe.position - hero.position
      if not seen.foe or way:length() - foe.radius < seen.gap then
        seen.foe, seen.gap = foe.position, way:length() - foe.radius
        seen.visible = ai.line_of_sight(hero, foe)
      end
      if foe.memory.charge then threat(foe.position, 12, 0) end
    end
  end
  for _, blow in ipairs(run.blows) do
    local weapon = ai.definition("weapon", blow.weapon)
    if blow.agent.valid and blow.agent ~= hero and weapon.kind == "melee" then
      threat(blow.agent.position, weapon.range + 0.7, blow.began)
    end
  end
  for _, shot in ipairs(run.shots) do
    local aimed = (hero.position - shot.at):normalized():dot(shot.velocity:normalized()) > 0.9
    if aimed and not shot.friendly then threat(shot.at, 2.5, 0) end
  end
  -- A chest, the stairs, or the nearest room that is left, with the boss's last.
  local goal, best = seen.foe, math.huge
  if not run.fight then
    for _, door in ipairs(run.map.doors) do
      for side, index in ipairs(door.rooms) do
        local room, from = run.map.rooms[index], run.map.rooms[door.rooms[3 - side] ]
        local done = room.cleared or room.seen and (room.kind == "start" or room.kind == "vault")
        local cost = room.depth * -1000 + index + (room.kind == "boss" and 1e6 or 0)
        if not done and from.seen and cost < best then goal, best = index, cost end
      end
    end
    seen.room, seen.heart = goal, goal and (goal == known and heart or tiles.heart(run.map, goal))
    goal = run.exit or seen.heart
    for _, chest in ipairs(run.chests) do
      if not chest.open and tiles.room_at(run.map, chest.at) == run.room then goal = chest.at end
    end
  end
  local path = goal and not seen.visible and ai.find_path(hero, goal)
  for _, point in ipairs(path and path.points or {}) do
    seen.waypoint = point
    if hero:distance_to(point) > 0.45 then break end
  end
  return seen]]

local function towards(from, to, turn)
  local angle = math.atan(to.y - from.y, to.x - from.x) + (turn or 0)
  return { x = math.cos(angle), y = math.sin(angle) }
end

local function act(game, seen, random)
  local move, dash = seen.waypoint and towards(seen.at, seen.waypoint) or { x = 0, y = 0 }, false
  if seen.visible then
    local reach = 2.1 * seen.stats.range * seen.stats.reach
    local bow = seen.gap > reach + 1.5
    local aim = towards(seen.at, seen.foe, (2 * random() - 1) * AIM_ERROR)
    move = towards(seen.at, seen.foe, seen.gap > reach - 0.3 and 0.3 or 1.9)
    game:input("aim", { x = seen.at.x + 5 * aim.x, y = seen.at.y + 5 * aim.y })
    game:input(bow and "key_2" or "key_1", true)
  end
  for _, threat in ipairs(seen.threats) do
    if seen.now - threat.since >= REACTION and random() < ALERTNESS then
      move, dash =
        towards(threat.at, seen.at, threat.since == 0 and 1.4 or 0.3), seen.now >= seen.dash
    end
  end
  game:input("move", move)
  game:input("fire", seen.visible or false)
  game:input("key_space", dash)
  game:input("throw", seen.wounds >= 45)
end

-- Plays the run that is under way to its end, or for so many seconds, and gives its result.
function bot.play(game, seconds, on_think)
  local state, room, heart = 1, 0, { x = 0, y = 0 }
  local function random()
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 11) / (1 << 53)
  end
  for _ = 1, seconds / THINK do
    local seen = game:run(LOOK:format(room, heart.x, heart.y))
    room, heart = seen.room or room, seen.heart or heart
    if seen.screen ~= "run" then break end
    act(game, seen, random)
    game:step(THINK)
    game:events()
    if on_think then on_think() end
  end
  return game:get "run.result"
end

return bot
