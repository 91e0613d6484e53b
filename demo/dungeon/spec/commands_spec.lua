local game = require "spec.game"

after_each(game.clean)

local function refusal(world, line)
  local answer = world:console(line)
  assert.is_false(answer.ok)
  return answer.text
end

it("adds diamonds to the run or the profile, buys, shows and resets", function()
  local world = game.open()
  assert.matches("no run", refusal(world, "/diamonds 5"))
  assert.matches("costs 50", refusal(world, "/buy dam"))
  for _, amount in ipairs { "", "lots", "1.5", "1e30", "1;DROP" } do
    assert.matches("whole number", refusal(world, "/bank " .. amount))
  end
  world:command "/bank 70"
  world:command "/buy dam"
  assert.equal(
    "20 diamonds, damage 1/5, range 0/5, health 0/5, arrows 0/3",
    world:command "/profile"
  )
  world:choose("hub"):choose "descend"
  world:command "/diamonds 12"
  assert.same({ 12, 20 }, { world:get "run.diamonds, memory.profile.diamonds" })
  world:command "/reset_profile"
  assert.equal(
    "0 diamonds, damage 0/5, range 0/5, health 0/5, arrows 0/3",
    world:command "/profile"
  )
end)

it("lists, gives and clears items", function()
  local world = game.begin()
  assert.equal(8, select(2, world:command("/items"):gsub("0  %u", "")))
  world:command "/give RICO"
  world:command "/give th ch"
  assert.same({ ricochet = 1, health = 1 }, world:get "run.items")
  assert.matches("1  Ricochet", world:command "/items")
  assert.matches("one of: Ricochet, Long reach, Health charm$", refusal(world, "/give ch"))
  assert.matches("Multishot", refusal(world, "/give %"))
  world:command "/clear_items"
  assert.same({ {}, 100 }, { world:get "run.items, hero.health" })
end)

it("dumps the history, the newest first", function()
  local world = game.open()
  assert.equal("no runs", world:command "/history")
  for _, diamonds in ipairs { 10, 31 } do
    world:choose("hub"):choose("descend"):command("/diamonds " .. diamonds)
    world:die()
    world:step(1.5)
  end
  assert.matches(
    "^2  .*  lost  0 rooms .* 15 diamonds\n1  .* 5 diamonds$",
    world:command "/history"
  )
  assert.equal("no runs", world:command "/history 2")
end)

it("turns god mode and super damage on and off", function()
  local world = game.begin { settings = { game.UNDRAWN[1], "npc.lich.behavior=reel" } }
  for _, expected in ipairs { { 100, false }, { 70, true } } do
    world:command "/god"
    world:command "/super"
    world:run "hero:damage(30)"
    world:run "run.foes[1] = ai.spawn { npc = 'lich', at = hero.position + { 2, 0 } }"
    world:tap "fire"
    world:step(0.5)
    assert.same(expected, { world:get "hero.health, #run.foes == 1" })
  end
end)
