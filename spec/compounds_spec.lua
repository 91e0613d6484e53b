local helper = require "spec.helper"

local pluck = helper.pluck

-- The witness looks east from the middle. The other is out of sight and hearing of everything.
local function open(scripts, more)
  return helper.scene(
    ([[{ size = { 200, 60 },
    compounds = { { name = "west", from = { 0, 0 }, to = { 100, 60 }, %s },
      { name = "east", from = { 140, 0 }, to = { 200, 60 } } },
    markers = { pad = { 5, 5 } },
    spawns = { { npc = "shooter", name = "witness", at = { 70, 30 } },
      { npc = "sniper", name = "other", at = { 5, 55 }, facing = 180 },
      { npc = "shooter", name = "neighbour", at = { 190, 30 } } } }]]):format(more or ""),
    scripts
  )
end

local function state_of(world, name)
  return world:eval(("return ai.compounds.get(%q).state"):format(name or "west"))
end

local function threats_of(world)
  return world:eval "return ai.compounds.get('west').threats"
end

local function report(world, kind, at)
  world:eval(("ai.report { kind = %q, at = %s }"):format(kind, at or "{ 90, 10 }"))
end

local function show_intruder(world)
  world:spawn { npc = "dummy", name = "intruder", at = { 75, 30 } }
  helper.run_until(world, 3, function()
    return helper.events(world, "threat.reporting")[1]
  end)
end

describe("a compound", function()
  after_each(helper.clean)

  it("rises with a threat and decays a state at a time, and its neighbour does not", function()
    local world = open()
    world:events()
    report(world, "alarm")
    world:step(80)
    local changes = helper.events(world, "compound.changed")
    assert.same({ "combat", "searching", "alerted", "at_ease" }, pluck(changes, "state"))
    assert.same({ "west", "west", "west", "west" }, pluck(changes, "compound"))
    for index, time in ipairs { 0, 12, 52, 72 } do
      assert.near(time, changes[index].time, 0.05)
    end
    assert.same({}, world:errors())
  end)

  it("is kept in a state by more reports, and never lowered by a lesser one", function()
    local world = open()
    for _ = 1, 3 do
      report(world, "alarm")
      world:step(10)
      report(world, "noise")
      assert.equal("combat", state_of(world))
    end
    world:step(2.1)
    assert.equal("searching", state_of(world))
  end)

  it("has the states and timings that its rules give", function()
    local world = open(
      [[ai.compound "bank" { extends = "garrison",
        states = { lockdown = { rank = 9, seconds = 2, decays_to = "alerted" }, searching = false },
        threats = { robbery = { state = "lockdown" }, body = false, explosion = false, explosive = false } }]],
      "compound = 'bank'"
    )
    report(world, "robbery")
    assert.equal("lockdown", state_of(world))
    world:step(2.1)
    assert.equal("alerted", state_of(world))
    assert.same(
      { false, "ignored" },
      { world:eval "return ai.report { kind = 'body', at = { 1, 1 } }" }
    )
    assert.error_matches(function()
      report(world, "roberry")
    end, "did you mean 'robbery'")
  end)

  it("refuses rules that do not fit together, by file and line", function()
    for rules, message in pairs {
      ["states = { a = { rank = 1 }, b = { rank = 1 } }"] = "have the same rank",
      ["states = { a = { rank = 1, decays_to = 'b' }, b = { rank = 2 } }"] = "not a state of a lower rank",
      ["states = { calm = { rank = 1 } }, threats = { x = { state = 'clam' } }"] = "did you mean 'calm'",
      ["states = { a = { rank = 1, requests = { serach = {} } } }"] = "did you mean 'search'",
      ["states = {}"] = "at least one state",
    } do
      assert.error_matches(function()
        helper.world("\nai.compound 'bad' { " .. rules .. " }")
      end, "main.lua:2: .*" .. message)
    end
  end)

  it("is heard to change twice, and differently if it was alerted before", function()
    local world = open()
    local function alert()
      show_intruder(world)
      world:eval "ai.remove(ai.agent 'intruder')"
      world:step(2)
      return helper.events(world, "callout")[1]
    end
    world:spawn { npc = "dummy", name = "intruder", at = { 75, 30 } }
    world:step(2.5)
    local witness, radio = table.unpack(helper.events(world, "callout"))
    assert.same(
      { "stock:contact", "witness", false },
      { witness.callout, witness.speaker, witness.radio }
    )
    assert.same(
      { "stock:hq_combat", "Headquarters", true },
      { radio.callout, radio.speaker, radio.radio }
    )
    assert.near(1.5, radio.time - witness.time, 0.05)
    world:eval "ai.remove(ai.agent 'intruder')"
    world:step(100)
    assert.equal("at_ease", state_of(world))
    assert.equal("stock:hq_combat_again", alert().callout)
  end)

  it("runs hooks on the way out of a state and then into the next", function()
    local world = open [[
      for _, on in ipairs { "compound.at_ease.exit", "compound.combat", "compound.combat.exit" } do
        ai.hook(on) { on = on, run = function(event) table.insert(ai.memory, on .. " " .. event.compound) end }
      end]]
    report(world, "alarm")
    world:step(13)
    assert.same(
      { "compound.at_ease.exit west", "compound.combat west", "compound.combat.exit west" },
      world:eval "return ai.memory"
    )
  end)

  it("gets its drop pods once, across a reload and a restore too", function()
    local world, folder = open [[
      ai.hook "drop_pods" { on = "compound.combat", once = true,
        run = function() ai.spawn { npc = "bomber", at = ai.marker "pad" } end }
      ai.hook "each" { on = "compound.combat", once = "compound",
        run = function(event) table.insert(ai.memory, event.compound) end }]]
    local function fight()
      report(world, "alarm")
      report(world, "alarm", "{ 150, 10 }")
      world:step(13)
      assert.equal("searching", state_of(world))
    end
    fight()
    helper.replace(folder .. "/behaviors/main.lua", '"bomber"', '"shooter"')
    assert.is_true(world:reload())
    fight()
    assert.is_true(world:restore(world:save()))
    fight()
    assert.equal(4, #world:agents())
    assert.same({ "west", "east" }, world:eval "return ai.memory")
  end)

  it("leaves a script's change to one of its requests, also across a restore", function()
    local world = open()
    report(world, "noise")
    world:eval "ai.requests.change(ai.requests.all()[1].id, { capacity = 7 })"
    world:step(1)
    local hash = world:hash()
    assert.is_true(world:restore(world:save()))
    assert.equal(hash, world:hash())
    report(world, "noise")
    assert.equal(7, world:overview().requests[1].capacity)
  end)

  it("goes on in its state under edited timings, and calms down if that state is gone", function()
    local world, folder = open(
      "ai.compound 'own' { extends = 'garrison', states = { red = { rank = 7, seconds = 100 } } }",
      "compound = 'own'"
    )
    local file = folder .. "/behaviors/main.lua"
    world:eval "ai.compounds.set_state('west', 'red')"
    world:step(3)
    helper.replace(file, "seconds = 100", "seconds = 4")
    assert.is_true(world:reload())
    world:step(0.9)
    assert.equal("red", state_of(world))
    world:step(0.2)
    assert.equal("combat", state_of(world))
    world:eval "ai.compounds.set_state('west', 'red')"
    helper.replace(file, "red =", "black =")
    assert.is_true(world:reload())
    assert.equal("at_ease", state_of(world))
    assert.matches("no state 'red'", helper.events(world, "warning")[1].message)
  end)
end)

describe("a report", function()
  after_each(helper.clean)

  it("tells the garrison of a sighting after the radio delay, and not before", function()
    local world = open()
    show_intruder(world)
    world:step(1.4)
    assert.equal("at_ease", state_of(world))
    assert.is_nil(world:agent("other").target)
    world:step(0.2)
    assert.equal("combat", state_of(world))
    assert.near(75, world:agent("other").target.position.x, 0.01)
    assert.is_nil(world:agent("neighbour").target)
  end)

  it("never arrives if the witness dies first", function()
    local world = open()
    show_intruder(world)
    world:step(1.4)
    world:eval "ai.agent('witness'):damage(1000)"
    world:step(10)
    assert.equal("at_ease", state_of(world))
    assert.same({}, threats_of(world))
    assert.is_nil(world:agent("other").target)
  end)

  it("takes the delay that the rules give", function()
    local world =
      open("ai.compound 'slow' { extends = 'garrison', radio_delay = 4 }", "compound = 'slow'")
    show_intruder(world)
    assert.near(
      4,
      helper.run_until(world, 5, function()
        return state_of(world) == "combat"
      end),
      0.05
    )
  end)

  it("gives where the intruder was seen, not where it has gone", function()
    local world = open()
    show_intruder(world)
    world:eval "ai.agent('intruder'):teleport { 20, 5 }"
    world:step(3)
    assert.near(75, world:agent("other").target.position.x, 0.01)
    assert.near(75, threats_of(world)[1].position.x, 0.01)
  end)

  it("goes on coming from a crowd that watches a crowd", function()
    local world = helper.scene(
      "{ size = { 60, 60 } }",
      "ai.profile 'wide' { extends = 'camera', senses = { sight = 30 } } ai.npc 'eye' { extends = 'camera', profile = 'wide', garrison = true }"
    )
    for index = 0, 599 do
      world:spawn { npc = "eye", at = { 10 + index // 30 * 0.1, 28 + index % 30 * 0.1 } }
    end
    for index = 1, 12 do
      world:spawn { npc = "dummy", at = { 17 + index % 3, 27 + index // 3 } }
    end
    world:step(6)
    assert.same({}, world:errors())
    assert.is_true(world:overview().compounds[1].threats[1].time > 5)
  end)

  it("is made of a body only once it is seen, and only once", function()
    local world = open()
    world:eval "ai.spawn { npc = 'shooter', name = 'body', at = { 62, 30 } }.health = 0"
    world:step(5)
    assert.equal("at_ease", state_of(world))
    world:eval "ai.agent('witness'):teleport { 56, 30 }"
    world:step(10)
    assert.equal("searching", state_of(world))
    local threats = threats_of(world)
    assert.same({ 1, "body", 1 }, { #threats, threats[1].kind, threats[1].count })
  end)

  it("is made of an explosion, unless it was the garrison's own", function()
    for npc, state in pairs { dummy = "searching", bomber = "alerted" } do
      local world = open()
      world:spawn { npc = npc, name = "thrower", at = { 40, 30 }, facing = 180 }
      world:eval "ai.agent('thrower'):attack('grenade', { 52, 30 })"
      world:step(5)
      assert.equal(state == "searching", state_of(world) == "searching", npc)
    end
  end)

  it("of an explosion goes to each compound that hears it", function()
    local world = open()
    for x = 95, 97 do
      world:spawn { npc = "shooter", at = { x, 30 } }
    end
    world:spawn { npc = "shooter", at = { 145, 30 } }
    world:eval "ai.emit('blast', { position = { 110, 30 } })"
    world:step(2)
    assert.same({ "searching", "searching" }, { state_of(world), state_of(world, "east") })
  end)

  it("comes from a camera, which says nothing", function()
    local world = open()
    world:spawn { npc = "camera", at = { 30, 10 } }
    world:spawn { npc = "dummy", at = { 35, 10 } }
    world:step(4)
    assert.equal("combat", state_of(world))
    assert.equal("stock:hq_combat", helper.events(world, "callout")[1].callout)
  end)

  it("does not come from a plain camera in a level that draws no compound", function()
    local world = helper.scene [[{ spawns = { { npc = "camera", at = { 10, 10 } },
      { npc = "camera", name = "far", at = { 80, 80 } }, { npc = "dummy", at = { 14, 10 } } } }]]
    world:step(4)
    assert.is_nil(world:agent("far").target)
    assert.same({}, world:overview().compounds)
  end)

  it("comes from a panel that a clerk runs to, unless its wires are cut", function()
    for cut, state in pairs { [false] = "combat", [true] = "at_ease" } do
      local world = open()
      world:eval(
        ("ai.spawn { prefab = 'alarm_panel', at = { 15, 10 }, memory = { cut = %s } }"):format(cut)
      )
      world:spawn { npc = "clerk", at = { 30, 10 } }
      world:spawn { npc = "dummy", at = { 34, 10 } }
      world:step(3)
      assert.equal("at_ease", state_of(world))
      world:step(3)
      assert.equal(state, state_of(world))
    end
  end)

  it("of a second intruder does not pull the requests to and fro", function()
    local world = open()
    for index, x in ipairs { 10, 60 } do
      world:spawn { npc = "camera", at = { x, 10 } }
      world:spawn { npc = "dummy", name = "intruder" .. index, at = { x + 5, 10 } }
      world:step(0.25)
    end
    world:step(3)
    for _ = 1, 120 do
      world:step(1 / 60)
      assert.equal(15, world:eval "return ai.compounds.get('west').lead.x")
    end
    world:eval "ai.remove(ai.agent 'intruder1')"
    world:step(5)
    assert.equal(65, world:eval "return ai.compounds.get('west').lead.x")
  end)

  it("is not sent by a witness whom its callout's `when` has killed", function()
    local world = open [[
      ai.callout "last_words" { lines = { "Oh" }, when = function(agent) agent.health = 0 end }
      ai.compound "garrison" { extends = "garrison", threats = { sighting = { callout = "last_words" } } }]]
    world:spawn { npc = "dummy", at = { 75, 30 } }
    world:step(5)
    assert.equal("at_ease", state_of(world))
  end)

  it("merges with others of the same thing, and is forgotten with age", function()
    local world = open()
    report(world, "noise", "{ 90, 10 }")
    world:step(5)
    report(world, "noise", "{ 92, 10 }")
    report(world, "noise", "{ 20, 10 }")
    world:step(5)
    report(world, "noise", "{ 93, 11 }")
    assert.same({ 1, 3 }, pluck(threats_of(world), "count"))
    assert.equal(93, threats_of(world)[2].position.x)
    world:step(10.1)
    assert.same({ 3 }, pluck(threats_of(world), "count"))
    world:step(5)
    assert.equal(2, #helper.events(world, "threat.forgotten"))
  end)
end)

describe("suspicion", function()
  after_each(helper.clean)

  local function footsteps(world, count, gap)
    for _ = 1, count do
      world:eval "ai.noise { at = { 67, 30 }, loudness = 0.35 }"
      world:step(gap)
    end
  end

  it("is one agent's, and fades", function()
    local world = open()
    footsteps(world, 1, 0.1)
    assert.near(0.32, world:agent("witness").suspicion, 0.02)
    assert.equal(0, world:agent("other").suspicion)
    world:step(6)
    assert.equal(0, world:agent("witness").suspicion)
    footsteps(world, 4, 6)
    assert.equal("at_ease", state_of(world))
  end)

  it("alerts the compound once there is enough, as one gunshot is", function()
    local world = open()
    footsteps(world, 10, 0.35)
    assert.equal("alerted", state_of(world))
    world = open()
    world:spawn { npc = "dummy", name = "gunman", at = { 40, 30 } }
    world:eval "ai.agent('gunman'):attack('pistol', { 40, 0 })"
    world:step(2)
    assert.same({ "gunfire" }, pluck(threats_of(world), "kind"))
  end)

  it(
    "from one tick's noise gives a whole investigation, which a stronger noise retargets",
    function()
      for _, second in ipairs { false, true } do
        local world = open()
        world:eval "ai.noise { at = { 70, 42 }, loudness = 2 }"
        world:step(2)
        if second then world:eval "ai.noise { at = { 62, 32 }, loudness = 4 }" end
        local goal = second and { 62, 32 } or { 70, 42 }
        helper.run_until(world, 10, function()
          return helper.distance(world:agent("witness").position, goal) < 1.6
        end)
        world:step(3)
        assert.same({ "stock:investigate" }, world:agent("witness").running)
        world:step(30)
        assert.near(0, helper.distance(world:agent("witness").position, { 70, 30 }), 0.5)
      end
    end
  )
end)

describe("music", function()
  after_each(helper.clean)

  it("for a misspelt state is refused", function()
    assert.error_matches(function()
      helper.scene "{ volumes = { { from = { 1, 1 }, to = { 9, 9 }, music = { combt = 'drums' } } } }"
    end, "did you mean 'combat'")
  end)

  it("follows the state, unless the innermost volume with a track for it says otherwise", function()
    local world = helper.scene [[{ compounds = { { name = "base" } },
      volumes = { { from = { 10, 10 }, to = { 40, 40 }, music = { at_ease = "hall", combat = "hall_fight" } },
        { from = { 20, 20 }, to = { 25, 25 }, music = { combat = "vault_fight" } },
        { from = { 60, 60 }, to = { 65, 65 }, music = { any = "lift" } } },
      spawns = { { npc = "player", name = "player", at = { 2, 2 } } } }]]
    for _, step in ipairs {
      "",
      "ai.agent('player'):teleport { 12, 12 }",
      "ai.agent('player'):teleport { 22, 22 }",
      "ai.compounds.set_state('base', 'combat')",
      "ai.agent('player'):teleport { 12, 12 }",
      "ai.compounds.set_state('base', 'searching')",
      "ai.agent('player'):teleport { 62, 62 }",
    } do
      world:eval(step)
      world:step(0.2)
    end
    assert.same(
      { "calm", "hall", "vault_fight", "hall_fight", "search", "lift" },
      pluck(helper.events(world, "music"), "track")
    )
    assert.equal("lift", world:overview().music)
    assert.equal("search", world:eval "return ai.music { 90, 90 }")
  end)
end)
