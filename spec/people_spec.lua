local helper = require "spec.helper"

-- `p` is a person with these profile fields, facing east from (50, 50). A dummy never acts.
local function open(profile, npc, level)
  local world, folder = helper.world {
    ["profiles/main.lua"] = 'ai.profile "tested" { ' .. profile .. " }",
    ["behaviors/main.lua"] = [[
      ai.behavior "still" { ai.act.wait { seconds = 9999 } }
      ai.npc "dummy" { behavior = "still", kind = "protector", health = 1e9, profile = "player" }
      ai.npc "enemy_dummy" { extends = "dummy", kind = "enemy" }
      ai.npc "civilian_dummy" { extends = "dummy", kind = "civilian" }
      ai.npc "plain" { behavior = "person", profile = "tested", weapon = "rifle" }
      ai.npc "person" { extends = "plain", ]]
      .. (npc or "")
      .. " }",
    ["levels/one.lua"] = "return { " .. (level or "") .. " }",
  }
  world:spawn { npc = "person", name = "p", at = { 50, 50 } }
  return world, folder
end

local STILL = 'behavior = "still"'

local function state_of(world, name)
  return world:agent(name or "p").state
end

local function meet(world, distance, npc)
  world:spawn { npc = npc or "dummy", name = "d", at = { 50 + distance, 50 } }
  return helper.run_until(world, 10, function()
    return world:agent("p").target
  end)
end

local function state_on_meeting(profile, distance, prepare)
  local world = open(profile, STILL)
  world:eval(prepare or "")
  meet(world, distance)
  world:step(0.2)
  return state_of(world)
end

describe("a personality", function()
  after_each(helper.clean)

  it("makes a coward, a zealot and a bystander of one tree", function()
    for profile, expected in pairs {
      coward = { "fleeing", "flee" },
      zealot = { "combat", "attack" },
      bystander = { "alerted", "watch" },
    } do
      local world = open('extends = "' .. profile .. '"')
      meet(world, 8)
      world:step(1)
      assert.same(expected, { state_of(world), (world:agent("p").running[1]:gsub("stock:", "")) })
    end
  end)

  it("flees sooner with less courage, and when wounded", function()
    assert.equal("fleeing", state_on_meeting("courage = 0.3", 10))
    assert.equal("combat", state_on_meeting("courage = 0.4", 10))
    assert.equal("fleeing", state_on_meeting("courage = 0.4", 10, "ai.agent('p').health = 70"))
    assert.equal("combat", state_on_meeting("courage = 0, thresholds = { flee = false }", 2))
  end)

  it("stands with an ally near if it is loyal", function()
    local ally = "ai.spawn { npc = 'enemy_dummy', at = { 45, 50 } }"
    assert.equal("combat", state_on_meeting("courage = 0.3, loyalty = 1", 10, ally))
    assert.equal("fleeing", state_on_meeting("courage = 0.3, loyalty = 0.1", 10, ally))
    assert.equal("fleeing", state_on_meeting("courage = 0.3, loyalty = 1", 10))
  end)

  it("attacks from further with more aggressivity", function()
    assert.equal("combat", state_on_meeting("aggressivity = 0.5", 16))
    assert.equal("alerted", state_on_meeting("aggressivity = 0.1", 16))
    assert.equal(
      "combat",
      state_on_meeting("aggressivity = 0.1, thresholds = { attack = 0.45 }", 16)
    )
  end)

  it("is alerted by fainter noises with more caution", function()
    for caution, expected in pairs { [0.9] = "alerted", [0.1] = "idle" } do
      local world = open("caution = " .. caution, STILL)
      world:eval "ai.noise { at = { 41, 50 } }"
      world:step()
      assert.near(0.2, world:agent("p").threat, 1e-6)
      assert.equal(expected, state_of(world))
    end
  end)

  it("calms down more slowly with more discipline", function()
    for _, discipline in ipairs { 0, 1 } do
      local world = open("discipline = " .. discipline, STILL)
      meet(world, 10)
      world:step(0.2)
      world:eval "ai.agent('d'):teleport { 5, 5 }"
      local seconds = helper.run_until(world, 5, function()
        return state_of(world) == "alerted"
      end)
      assert.near(1 + 2 * discipline, seconds, 0.25)
      world:step(7.5 - seconds)
      assert.equal("alerted", state_of(world))
      world:step(4)
      assert.equal("idle", state_of(world))
    end
  end)

  it("shares a fight between attack and cover as aggressivity is to caution", function()
    for traits, share in pairs {
      ["aggressivity = 0.9, caution = 0.3"] = 0.25,
      ["aggressivity = 0.4, caution = 0.8"] = 2 / 3,
      ["caution = 0"] = 0.175,
    } do
      local world, hiding, phase, phases = open(traits, STILL), 0, 0, {}
      meet(world, 10)
      for _ = 1, 2400 do
        local before = state_of(world)
        world:step(0.1)
        hiding, phase = hiding + (before == "taking_cover" and 1 or 0), phase + 0.1
        if state_of(world) ~= before then
          phases[#phases + 1], phase = phase, 0
        end
      end
      assert.near(share, hiding / 2400, 0.03)
      assert.near(40, #phases, 3)
      assert.is_true(math.min(table.unpack(phases, 2)) > 1.95 and phases[3] ~= phases[5])
    end
  end)

  it("takes cover out of the target's sight, and comes out to fight again", function()
    local world =
      open("caution = 0.5", nil, "props = { { prefab = 'barrier', at = { 51, 53 }, angle = 90 } }")
    meet(world, 8)
    helper.run_until(world, 12, function()
      return world:agent("p").stance == "crouching"
    end)
    assert.is_false(world:eval "return ai.line_of_sight(ai.agent 'd', ai.agent 'p')")
    world:events()
    helper.run_until(world, 12, function()
      return helper.events(world, "attack")[1]
    end)
  end)

  it("does not take cover from a target that it has lost", function()
    local world = open("discipline = 1, rhythm = { cycle = 4 }", STILL)
    meet(world, 10)
    world:eval "ai.agent('d'):teleport { 5, 5 }"
    helper.run_until(world, 5, function()
      assert.not_equal("taking_cover", state_of(world))
      return state_of(world) == "alerted"
    end)
  end)

  it("varies between agents by the seed, and follows edits and scripts", function()
    local function courages(world)
      local all = world:eval [[
        local all = {}
        for x = 1, 60 do all[x] = (ai.agent(x + 1) or ai.spawn { npc = "person", at = { x, 1 } }).traits.courage end
        return all]]
      return all, math.min(table.unpack(all)), math.max(table.unpack(all))
    end
    local world, folder = open "courage = 0.5, variation = 0.2"
    local first, low, high = courages(world)
    assert.is_true(low >= 0.3 and low < 0.35 and high <= 0.7 and high > 0.65)
    assert.same(first, (courages(open "courage = 0.5, variation = 0.2")))
    world:eval "ai.agent(3).traits.courage = 0.05"
    helper.replace(folder .. "/profiles/main.lua", "0.5", "0.7")
    assert.is_true(world:reload())
    local second = courages(world)
    assert.near(first[1] + 0.2, second[1], 1e-9)
    assert.equal(0.05, second[2])
    local other = helper.open { packs = { folder }, seed = 5 }
    other:spawn { npc = "person", at = { 50, 50 } }
    assert.not_equal(second[1], courages(other)[1])
  end)

  it("refuses a trait out of range", function()
    assert.error_matches(function()
      open "\ncourage = 1.5"
    end, "main.lua:2: profile 'tested': 'courage' must be from 0 to 1, not 1.5")
    for code, message in pairs {
      ["caution = -1"] = "must be from 0 to 1",
      ["corage = 1"] = "did you mean 'courage'",
    } do
      assert.error_matches(function()
        open(""):eval("ai.agent('p').traits." .. code)
      end, message)
    end
  end)

  it("picks targets by its list of kinds, and the rest after them", function()
    for targets, expected in pairs {
      [""] = "near",
      ["'civilian'"] = "far",
      ["'enemy', 'protector'"] = "near",
    } do
      local world = open("targets = { " .. targets .. " }", STILL)
      world:spawn { npc = "dummy", name = "near", at = { 55, 50 } }
      world:spawn { npc = "civilian_dummy", name = "far", at = { 60, 52 } }
      world:step(3)
      assert.equal(expected, world:agent(world:agent("p").target.agent).name)
    end
  end)
end)

describe("threat", function()
  after_each(helper.clean)

  it("comes from sight and damage together, rises at once and falls slowly", function()
    local world = open("", STILL)
    meet(world, 5)
    assert.near(0.7, world:agent("p").threat, 1e-6)
    world:eval "ai.agent('p'):damage(1, { attacker = ai.agent 'd' })"
    world:step()
    assert.near(1 - 0.3 * 0.6, world:agent("p").threat, 1e-6)
    world:eval "ai.remove(ai.agent 'd')"
    world:step(2)
    assert.near(0.82 - 0.3, world:agent("p").threat, 0.02)
  end)

  it("does not rout a healthy squad that sees another, and sends civilians from gunfire", function()
    local world = helper.open { weapons = false }
    world:eval [[for y = 1, 4 do
      ai.spawn { npc = "guard", at = { 45, 45 + y * 2 } }
      ai.spawn { npc = "protector", at = { 50, 45 + y * 2 }, facing = 180 }
    end
    ai.spawn { npc = "civilian", name = "c", at = { 53, 46 } }]]
    local fled = false
    for _ = 1, 40 do
      world:step(0.1)
      for _, agent in ipairs(world:agents()) do
        assert.is_true(agent.state ~= "fleeing" or agent.name == "c")
        fled = fled or agent.state == "fleeing"
      end
    end
    assert.is_true(fled)
  end)

  it("does not flap at a threshold", function()
    local world = open("thresholds = { flee = 0.6 }", STILL)
    meet(world, 9.5)
    for round = 1, 40 do
      world:eval("ai.agent('d'):teleport { " .. (round % 20 < 2 and 59.5 or 63) .. ", 50 }")
      world:step(0.3)
      assert.equal("fleeing", state_of(world))
    end
  end)
end)

describe("awareness", function()
  after_each(helper.clean)

  local function seconds_to_notice(at, prepare, level)
    local world = open("", STILL, level)
    world:spawn { npc = "dummy", name = "d", at = at }
    world:eval("local d = ai.agent 'd'; " .. (prepare or ""))
    for tick = 1, 900 do
      world:step()
      if world:agent("p").target then return tick / 60 end
    end
  end

  it("builds with nearness, standing, movement, the centre of view and the light", function()
    local shade =
      "volumes = { { from = { 0, 0 }, to = { 99, 99 }, visibility = 2 }, { from = { 58, 45 }, to = { 65, 55 }, visibility = %s } }"
    assert.near(1.2, seconds_to_notice { 60, 50 }, 0.12)
    assert.near(0.6, seconds_to_notice { 55, 50 }, 0.12)
    assert.near(0.6, seconds_to_notice({ 60, 50 }, "d:drive { 0, 1 }"), 0.12)
    assert.near(1.2 / 0.25, seconds_to_notice({ 60, 50 }, "d.stance = 'crouching'"), 0.12)
    assert.near(0.6 / 0.3, seconds_to_notice { 50, 55 }, 0.12)
    assert.near(4.8, seconds_to_notice({ 60, 50 }, nil, shade:format(0.25)), 0.12)
    assert.is_nil(seconds_to_notice({ 60, 50 }, nil, shade:format(0)))
    assert.is_nil(seconds_to_notice { 50, 60 })
  end)

  it("is only a suspicion at first, and fades without an event", function()
    local world = open("", STILL)
    world:spawn { npc = "dummy", name = "d", at = { 60, 50 } }
    world:step(0.6)
    assert.near(0.5, world:eval "return ai.agent('p').suspect.awareness", 0.01)
    assert.equal("idle", state_of(world))
    world:eval "ai.agent('d'):teleport { 5, 5 }"
    world:events()
    world:step(2.2)
    assert.is_nil(world:eval "return ai.agent('p').suspect")
    assert.same({}, world:events())
  end)

  it("lets a player sneak across a guard's view that would see them run", function()
    for crouch, seen in pairs { [true] = 0, [false] = 1 } do
      local world = helper.world {
        ["levels/a.lua"] = [[return {
        walls = { { from = { 58, 30 }, to = { 59, 48 } }, { from = { 58, 52 }, to = { 59, 70 } } },
        spawns = { { npc = "guard", at = { 50, 50 } }, { npc = "player", at = { 61, 45 } } } }]],
      }
      world:input("crouch", crouch)
      world:input("move", { 0, 1 })
      world:step(6)
      assert.equal(seen, math.min(1, #helper.events(world, "seen")))
    end
  end)

  it("works the same in a camera, which has no tree and is in nobody's way", function()
    local world = open(
      "",
      STILL,
      "walls = { { from = { 9, 0 }, to = { 10, 20 } } }, spawns = { { npc = 'camera', name = 'c', at = { 10.05, 10 } } }"
    )
    world:spawn { npc = "dummy", name = "d", at = { 16, 10 } }
    helper.run_until(world, 3, function()
      return helper.events(world, "seen")[1]
    end)
    assert.same({ "alerted", {} }, { state_of(world, "c"), world:agent("c").running })
    assert.same(
      { "failure", "sensor" },
      { world:eval "ai.agent('d'):move_to { 10.4, 10 }; return ai.agent('c'):move_to { 20, 20 }" }
    )
    world:step(6)
    assert.near(10.05, world:agent("c").position.x, 1e-5)
    assert.equal("success", world:agent("d").move_status)
  end)
end)

describe("teams", function()
  after_each(helper.clean)

  it("do not take a camera for an enemy", function()
    local world = open("", 'kind = "protector"')
    world:spawn { npc = "camera", at = { 55, 50 } }
    world:step(5)
    assert.same({ "idle", 20 }, { state_of(world), world:agent(2).health })
  end)

  it("let an enemy in disguise pass until it turns hostile", function()
    local world = helper.open { weapons = false }
    world:spawn { npc = "infiltrator", name = "i", at = { 50, 50 } }
    world:spawn { npc = "civilian", name = "c", at = { 55, 50 }, facing = 180 }
    world:spawn { npc = "protector", name = "p", at = { 56, 53 }, facing = 200 }
    world:step(5)
    for _, agent in ipairs(world:agents()) do
      assert.same({ "idle", 0 }, { agent.state, agent.threat })
    end
    assert.equal(1, world:agent("i").team)
    world:eval "ai.agent('i').hostile = true"
    world:step(0.1)
    assert.same(
      { 2, "fleeing", "combat" },
      { world:agent("i").team, state_of(world, "c"), state_of(world, "p") }
    )
    world:step(2)
    assert.equal("combat", state_of(world, "i"))
  end)

  it("keep civilians, and enemies in disguise, out of fights", function()
    for _, npc in ipairs { 'kind = "civilian"', "hostile = false" } do
      local world = open('extends = "zealot"', npc)
      meet(world, 5, "enemy_dummy")
      world:step(3)
      assert.equal("alerted", state_of(world))
    end
  end)

  it("can be added by packs, with attitudes", function()
    local world = helper.world [[
      ai.team "wolves" { hostile_to = { "enemy", "sheep" } }
      ai.team "sheep" {}
      ai.team "thieves" { hostile_to = { "civilian" }, mutual = false }
      for _, team in ipairs { "wolves", "sheep", "thieves" } do ai.npc(team) { extends = "guard", team = team } end]]
    for index, npc in ipairs { "wolves", "sheep", "thieves", "guard", "civilian" } do
      world:spawn { npc = npc, name = npc, at = { 10 + index * 2, 10 } }
    end
    for name, foes in pairs {
      wolves = { 2, 4 },
      sheep = { 1 },
      thieves = { 5 },
      guard = { 5, 1 },
      civilian = { 4 },
    } do
      assert.same(
        foes,
        world:eval(
          ("local a = ai.agent %q; return ai.near(a, 50, { hostile_to = a })"):format(name)
        )
      )
    end
    assert.same({ 2 }, world:eval "return ai.near({ 0, 0 }, 99, { team = 'sheep' })")
    world:step(1)
    assert.equal(2, world:agent("wolves").target.agent)
    assert.error_matches(function()
      helper.world 'ai.team "t" { hostile_to = { "enemies" } }'
    end, "there is no team 'enemies'.*enemy")
  end)

  it("send a protector to a civilian it cannot see, if it is loyal enough", function()
    for loyalty, comes in pairs { [1] = true, [0] = false } do
      local world = open(
        "loyalty = " .. loyalty,
        'kind = "protector", team = "militia" }; ai.team "militia" { hostile_to = { "enemy" }',
        "walls = { { from = { 40, 58 }, to = { 54, 59 } } }"
      )
      world:spawn { npc = "enemy_dummy", name = "d", at = { 46, 66 } }
      world:spawn { npc = "civilian", at = { 50, 66 }, facing = 180 }
      world:step(1.5)
      assert.equal(comes, world:agent("p").running[1] == "stock:defend")
      world:step(7)
      assert.equal(comes, world:agent("d").health < 1e9)
    end
  end)
end)

describe("a fleeing civilian", function()
  after_each(helper.clean)

  -- Runs from an enemy at `danger`, and gives every place it passed.
  local function flight(level, danger)
    local world, trail = open('extends = "civilian", variation = 0', 'kind = "civilian"', level), {}
    world:spawn { npc = "enemy_dummy", name = "d", at = danger }
    for index = 1, 50 do
      world:eval "local p = ai.agent 'p'; if ai.now() < 3 then p.health = 100; p:damage(1, { attacker = ai.agent 'd' }) end"
      world:step(0.1)
      trail[index] = world:agent("p").position
    end
    assert.same({}, world:errors())
    return trail
  end

  local function box(x1, y1, x2, y2)
    return ("{ from = { %s, %s }, to = { %s, %s } },"):format(x1, y1, x2, y2)
  end

  it("runs away from the threat, whichever side it is on", function()
    for angle = 0, 315, 45 do
      local danger = { 50 + 5 * math.cos(math.rad(angle)), 50 + 5 * math.sin(math.rad(angle)) }
      assert.is_true(helper.distance(flight("", danger)[50], danger) > 25)
    end
  end)

  it("passes up a dead end that lies straight ahead, of any size", function()
    for _, width in ipairs { 2, 4, 12 } do
      for _, depth in ipairs { 6, 13, 20, 30 } do
        local top, bottom, back = 50 + width / 2, 50 - width / 2, 52 + depth
        local walls = box(52, top, back, top + 1)
          .. box(52, bottom - 1, back, bottom)
          .. box(back, bottom - 1, back + 1, top + 1)
        local trail = flight("walls = { " .. walls .. " }", { 45, 50 })
        for _, at in ipairs(trail) do
          assert.is_false(
            at.x > 53 and at.x < back and at.y > bottom and at.y < top,
            width .. " by " .. depth
          )
        end
        assert.is_true(helper.distance(trail[50], { 45, 50 }) > 18)
      end
    end
  end)

  it("keeps away while it remembers, and then takes its route the other way", function()
    local world = helper.world {
      ["levels/a.lua"] = [[return { routes = { { points = { { 1, 50 }, { 99, 50 } } } },
      spawns = { { npc = "civilian", name = "p", at = { 60, 50 } }, { npc = "guard", at = { 80, 50 }, route = false } } }]],
    }
    helper.run_until(world, 20, function()
      return state_of(world) == "fleeing"
    end)
    helper.run_until(world, 60, function()
      return state_of(world) == "patrol"
    end)
    world:step(3)
    assert.is_true(world:agent("p").velocity.x < -1)
  end)

  it("gets as far off as it can in a sealed room", function()
    local room = box(44, 44, 56, 45)
      .. box(44, 55, 56, 56)
      .. box(44, 45, 45, 55)
      .. box(55, 45, 56, 55)
    assert.is_true(
      helper.distance(flight("walls = { " .. room .. " }", { 47, 50 })[50], { 47, 50 }) > 6
    )
  end)

  it("takes an alley that leads through", function()
    local trail =
      flight("walls = { " .. box(52, 51.5, 80, 99) .. box(52, 1, 80, 48.5) .. " }", { 45, 50 })
    assert.is_true(trail[50].x > 68)
  end)

  it("runs past the threat sooner than into a dead end, and into one only if it must", function()
    local alley = box(47, 51.5, 64, 99) .. box(47, 1, 64, 48.5) .. box(63, 48.5, 64, 51.5)
    assert.is_true(flight("walls = { " .. alley .. " }", { 42, 50 })[50].x < 47)
    assert.is_true(flight("walls = { " .. alley .. " }", { 47.5, 50 })[50].x > 56)
  end)
end)
