local helper = require "spec.helper"
local lfs = require "lfs"
local probe = require "spec.probe"
local system = require "system"

local function marker(value)
  return ([[
ai.action "mark" { update = function(agent) agent.memory.mark = %s end }
ai.behavior "marker" { ai.act.mark {} }
ai.npc "marker" { behavior = "marker" }
]]):format(value)
end

local function marked_world(options)
  local world, folder = helper.world(marker(1), options)
  world:spawn { npc = "marker", name = "m", at = { 5, 5 } }
  world:step(0.1)
  return world, folder .. "/behaviors/main.lua", folder
end

local function mark_of(world)
  world:step()
  return world:agent("m").memory.mark
end

describe("reload", function()
  after_each(helper.clean)

  describe("of a running tree", function()
    it("disturbs nothing when a sibling is inserted", function()
      local p = probe.new "bt.sequence { act.a { result = 'success' }, act.b {}, act.c {} }"
      p:think()
      assert.equal(
        "",
        p:edit "bt.when(on 'x', act.d {}), bt.sequence { act.d {}, act.a { result = 'success' }, act.b {}, act.c {} }"
      )
      assert.equal("", p:think(1))
      assert.equal("-b:success +c", p:set("b = 'success'"):think())
    end)

    it("lets an action go on under new parameters, with its run table", function()
      local p = probe.new "bt.sequence { act.wait { seconds = 60 }, act.a {} }"
      p:think(2)
      p:edit "bt.sequence { act.wait { seconds = 3 }, act.a {} }"
      assert.equal("", p:think(0.9))
      assert.equal("+a", p:think(0.2))
    end)

    it("follows a parameter that changes between constant and computed", function()
      local p = probe.new "act.a { tag = function() return 'x' end }"
      assert.equal("+ax", p:think())
      p:edit "act.a { tag = 'y' }"
      assert.equal("-ay:success +ay", p:set("a = 'success'"):think(0.2))
      p:edit "act.a { tag = function() return 'z' end }"
      assert.matches("^%-az:success", p:set("a = 'success'"):think())
    end)

    it("exits an action whose node is gone, under the old code, and ends its order", function()
      local walk = [[ai.action "walk" {
        update = function(agent) agent:move_to { 90, 50 } end,
        exit = function(agent, _, reason) table.insert(agent.memory.log, "%s:" .. reason) end }]]
      local p = probe.new("act.walk {}", walk:format "old")
      p:think(1)
      assert.equal("old:reloaded", p:edit("act.a {}", walk:format "new"))
      assert.equal("+a", p:think())
      assert.equal("idle", p.world:agent("p").move_status)
    end)

    it("follows a node with an id to another parent, but not to another action", function()
      local p = probe.new "act.a { id = 'it' }"
      p:think()
      assert.equal(
        "",
        p:edit "bt.timeout(9, bt.sequence { act.b {}, act.a { id = 'it' }, act.c {} })"
      )
      assert.equal("-a:success +c", p:set("a = 'success'"):think())
      p:edit "act.a { id = 'it' }"
      p:think()
      assert.equal("-a:reloaded", p:edit "act.b { id = 'it' }")
    end)

    it("keeps one of two running actions that a parallel no longer holds", function()
      local p = probe.new "bt.parallel { act.a { id = 'a' }, act.b { id = 'b' } }"
      p:think()
      assert.equal("-b:reloaded", p:edit "bt.sequence { act.a { id = 'a' }, act.b { id = 'b' } }")
    end)

    it("tries a branch that had failed again after an edit, and not without one", function()
      for _, body in ipairs { "%s, act.b {}", "%s, act.b {}, act.c {}" } do
        local p = probe.new "bt.when(on 'x', act.a { result = 'failure' }), act.b {}"
        p:set("x = true"):think()
        assert.is_true(p.world:reload())
        assert.equal("", p:think())
        p:edit(body:format "bt.when(on 'x', act.a {})")
        assert.equal("-b:aborted +a", p:think())
      end
    end)

    it("keeps cooldowns and limits", function()
      local body =
        "bt.cooldown(5, act.a { result = 'success' }), bt.limit(1, act.b { result = 'success' })"
      local p = probe.new(body)
      assert.equal("+a -a:success +b -b:success", p:think(1))
      p:edit("bt.when(on 'x', act.c {}), " .. body)
      assert.equal("", p:think(3))
      assert.equal("+a -a:success", p:think(2))
    end)
  end)

  it("keeps memory and health, and fills in new defaults", function()
    local world, file = marked_world()
    world:eval "local m = ai.agent 'm'; m.memory.bag = { old = 1 }; m:damage(30)"
    helper.replace(
      file,
      '"marker" }',
      '"marker", memory = { mark = 9, bag = { old = 5, new = 2 } } }'
    )
    assert.is_true(world:reload())
    assert.same({ mark = 1, bag = { old = 1, new = 2 } }, world:agent("m").memory)
    assert.equal(70, world:agent("m").health)
  end)

  it("makes a guard act on a new profile where it stands", function()
    local world, folder = helper.world {
      ["profiles/main.lua"] = [[ai.profile "mine" { speed = { patrol = 1 } }
        ai.npc "mine" { extends = "guard", profile = "mine" }]],
      ["levels/one.lua"] = [[return { routes = { { points = { { 5, 5 }, { 95, 5 } } } },
        spawns = { { npc = "mine", at = { 5, 5 } } } }]],
    }
    world:step(3)
    local before = world:agent(1)
    assert.near(1, before.velocity.x, 0.01)
    helper.replace(folder .. "/profiles/main.lua", "patrol = 1", "patrol = 4")
    assert.is_true(world:reload())
    assert.same(before.position, world:agent(1).position)
    world:step(0.5)
    assert.near(4, world:agent(1).velocity.x, 0.01)
  end)

  it("gives a file the new version of a function that it keeps in a local", function()
    local world, folder = helper.world {
      ["lib/rules.lua"] = "return { value = function() return 1 end }",
      ["behaviors/main.lua"] = "local value = require('rules').value\n" .. marker "value()",
    }
    world:spawn { npc = "marker", name = "m", at = { 5, 5 } }
    assert.equal(1, mark_of(world))
    helper.replace(folder .. "/lib/rules.lua", "return 1", "return 2")
    assert.is_true(world:reload())
    assert.equal(2, mark_of(world))
  end)

  it("gives the definitions of a cold start", function()
    local world, folder = helper.world [[
      ai.npc "n" { extends = "guard", radius = 1, memory = { gone = 1, retyped = { 1 }, roll = ai.random() } }]]
    world:step(1)
    world:eval "ai.random()"
    helper.write(
      folder .. "/behaviors/main.lua",
      [[
      ai.npc "n" { extends = "guard", height = 1, memory = { added = 1, retyped = "text", roll = ai.random() } }]]
    )
    assert.is_true(world:reload())
    local read = "return ai.definition('npc', 'n')"
    assert.same(helper.open({ packs = { folder } }):eval(read), world:eval(read))
    assert.equal(0.4, world:eval(read).radius)
  end)

  it("fires a hook once, with the newest constants, after five reloads", function()
    local hooks = [[
      local VERSION = %d
      ai.hook "count" { on = "ping", run = function() ai.memory.sum = (ai.memory.sum or 0) + VERSION end }
      ai.hook "first" { on = "ping", once = true, run = function() ai.memory.firsts = (ai.memory.firsts or 0) + 1 end }]]
    local world, folder = helper.world(hooks:format(100))
    world:eval "ai.emit 'ping'"
    world:step()
    for version = 1, 5 do
      helper.write(folder .. "/behaviors/main.lua", hooks:format(version))
      assert.is_true(world:reload())
    end
    world:eval "ai.emit 'ping'"
    world:step()
    assert.same({ sum = 105, firsts = 1 }, world:eval "return ai.memory")
  end)

  it("gives a once hook that faulted another chance", function()
    local world, folder =
      helper.world 'ai.hook "h" { on = "tick", once = true, run = function() ai.memory.ran = error "no" end }'
    world:step()
    helper.replace(folder .. "/behaviors/main.lua", 'error "no"', "true")
    assert.is_true(world:reload())
    world:step()
    assert.is_true(world:eval "return ai.memory.ran")
  end)

  it("changes nothing in the run when no file has changed", function()
    local reloaded, left =
      helper.open { packs = { "demo/compound" } }, helper.open { packs = { "demo/compound" } }
    for _ = 1, 5 do
      assert.is_true(reloaded:reload())
      reloaded:step(1.37)
      left:step(1.37)
      assert.equal(left:hash(), reloaded:hash())
    end
  end)

  for name, broken in pairs {
    ["does not compile"] = marker(2) .. "if",
    ["throws halfway"] = marker(2) .. "error 'halfway'",
    ["never ends"] = marker(2) .. "while true do end",
    ["has a dangling name"] = marker(2) .. "ai.npc 'x' { behavior = 'nothing' }",
    ["is empty"] = "",
    ["is half written"] = marker(2):match "^.-\n",
  } do
    it("leaves the old code running when a file " .. name, function()
      local world, file = marked_world()
      local hash = world:hash()
      helper.write(file, broken)
      local loaded, errors = world:reload()
      assert.is_false(loaded)
      assert.equal(file, errors[1].file)
      assert.same(errors, world:errors())
      assert.equal(hash, world:hash())
      world:eval "ai.agent('m').memory.mark = 0; ai.agent('m'):wake()"
      assert.equal(1, mark_of(world))
      helper.write(file, marker(3))
      assert.is_true(world:reload())
      assert.equal(3, mark_of(world))
      assert.same({}, world:errors())
    end)
  end

  it("removes the agents of a file or a mod that was deleted", function()
    local world, file = marked_world()
    os.remove(file)
    assert.is_true(world:reload())
    assert.same({}, world:agents())

    local mod = helper.pack({ ["behaviors/main.lua"] = marker(1) }, "mod")
    world = helper.open { packs = { helper.pack {}, mod } }
    world:spawn { npc = "marker", at = { 5, 5 } }
    assert(os.rename(mod, mod .. " removed"))
    assert.is_true(world:reload())
    assert.same({}, world:agents())
  end)

  it("stops an agent at a fault, reports it once, and resumes at the next good reload", function()
    local world, file = marked_world()
    world:spawn { npc = "marker", at = { 9, 9 } }
    world:spawn { npc = "guard", name = "other", at = { 20, 20 } }
    helper.write(file, marker "agent.memory.missing.field")
    assert.is_true(world:reload())
    world:step(1)
    local errors = world:errors()
    assert.equal(1, #errors)
    assert.same({ file, 1 }, { errors[1].file, errors[1].line })
    assert.matches("attempt to index a nil value", errors[1].message)
    assert.matches(file .. ":1", errors[1].traceback, 1, true)
    assert.same({}, world:agent("m").running)
    assert.same({ "stock:stand_guard" }, world:agent("other").running)
    helper.write(file, marker(4))
    assert.is_true(world:reload())
    assert.equal(4, mark_of(world))
  end)

  it("loads files with a BOM, CRLF, and spaces and accents in their path", function()
    local text = "\239\187\191" .. marker("[[a\nb]]"):gsub("\n", "\r\n")
    local folder =
      helper.pack({ ["behaviors/gardé à vue/éclaireur 2.lua"] = text }, "mon jeu é")
    local world = helper.open { packs = { folder } }
    world:spawn { npc = "marker", name = "m", at = { 5, 5 } }
    assert.equal("a\nb", mark_of(world))
    assert.equal("mon jeu é:marker", world:agent("m").npc)
    helper.write(
      folder .. "/behaviors/gardé à vue/éclaireur 2.lua",
      text .. "ai.npc 'x' {\r\n  helth = 1 }"
    )
    assert.equal(6, select(2, world:reload())[1].line)
  end)

  describe("of a level", function()
    local LEVEL = [[return {
      size = { 40, 20 },
      walls = { %s },
      props = { { prefab = "door", name = "door", at = { %d, 18 }, memory = { uses = 0 } } },
      routes = { { name = "line", points = { { 2, %d }, { 38, %d } } } },
      spawns = { { npc = "guard", name = "g", at = { 2, 5 } }, %s },
    }]]
    local function edit(world, folder, ...)
      helper.write(folder .. "/levels/one.lua", LEVEL:format(...))
      return world:reload()
    end
    local function open()
      return helper.world { ["levels/one.lua"] = LEVEL:format("", 5, 5, 5, "") }
    end

    it("moves a guard out of a new wall, and round it", function()
      local world, folder = open()
      world:step(4)
      assert.is_true(edit(world, folder, "{ from = { 6, 3 }, to = { 14, 6 } }", 5, 5, 5, ""))
      world:step()
      helper.run_until(world, 20, function()
        local at = world:agent("g").position
        assert.is_false(
          at.x > 5.7
            and at.x < 14.3
            and at.y > 2.7
            and at.y < 6.3
            and (at.x > 6 and at.x < 14 or at.y > 3 and at.y < 6)
        )
        return at.x > 20
      end)
    end)

    it("brings a follower onto the route where it now runs", function()
      local world, folder = open()
      world:step(4)
      assert.is_true(edit(world, folder, "", 5, 12, 12, ""))
      world:step(8)
      assert.near(12, world:agent("g").position.y, 0.1)
    end)

    it("keeps the state of a prop that has moved", function()
      local world, folder = open()
      world:eval "local door = ai.prop 'door'; door.solid, door.memory.uses, ai.memory.door = false, 3, door"
      assert.is_true(edit(world, folder, "", 9, 5, 5, ""))
      assert.same(
        { false, 3, 9 },
        { world:eval "local d = ai.memory.door; return d.solid, d.memory.uses, d.position.x" }
      )
    end)

    it("makes only the spawns that are new", function()
      local world, folder = open()
      world:eval "ai.remove(ai.agent 'g')"
      for x = 8, 9 do
        assert.is_true(
          edit(world, folder, "", 5, 5, 5, "{ npc = 'player', at = { " .. x .. ", 15 } }")
        )
        assert.equal(1, #world:agents())
        assert.equal(8, world:agents()[1].position.x)
      end
    end)

    it("follows the level to a new name", function()
      local world, folder = open()
      assert(os.rename(folder .. "/levels/one.lua", folder .. "/levels/two.lua"))
      assert.is_true(world:reload())
      assert.same(
        { "game:two", 1, 1 },
        { world:level().name, #world:agents(), #helper.events(world, "warning") }
      )
    end)

    it("keeps the old geometry when the new is refused", function()
      local world, folder = open()
      local before = world:level()
      assert.is_false(
        edit(
          world,
          folder,
          "{ from = { 1, 1 }, to = { 3, 3 } }, { from = { 6, 3 }, to = { 6, 9 } }",
          5,
          5,
          5,
          ""
        )
      )
      assert.same(before, world:level())
      assert.is_true(world:eval "return ai.line_of_sight({ 0.5, 2 }, { 5, 2 })")
    end)
  end)

  describe("by the watcher", function()
    local function wait(world, holds)
      local deadline = system.monotime() + 20
      while not holds() do
        assert(system.monotime() < deadline, "the watcher did nothing")
        system.sleep(0.005)
        world:step()
      end
    end
    local function wait_for_mark(world, mark)
      wait(world, function()
        return mark_of(world) == mark
      end)
    end
    local function idle(world, seconds)
      local deadline = system.monotime() + seconds
      wait(world, function()
        return system.monotime() > deadline
      end)
    end

    it("sees a save in place, by rename, and by move away then create", function()
      local world, file = marked_world { watch = true }
      helper.write(file, marker(2))
      wait_for_mark(world, 2)
      helper.write(file .. ".tmp", marker(3))
      assert(os.rename(file .. ".tmp", file))
      wait_for_mark(world, 3)
      assert(os.rename(file, file .. "~"))
      idle(world, 0.1)
      helper.write(file, marker(4))
      wait_for_mark(world, 4)
      assert.same({ file }, helper.events(world, "reloaded")[3].files)
    end)

    it("sees two saves of equal size and time", function()
      local world, file = marked_world { watch = true }
      local time = os.time()
      for mark = 2, 3 do
        helper.write(file, marker(mark))
        assert(lfs.touch(file, time, time))
        wait_for_mark(world, mark)
      end
    end)

    it("never loads an editor's backup or swap file", function()
      local world, file, folder = marked_world { watch = true }
      for _, name in ipairs {
        "main.lua~",
        ".main.lua.swp",
        "#main.lua#",
        ".#main.lua",
        "._main.lua",
        "main.lua.bak",
        "4913",
        ".git/x.lua",
      } do
        helper.write(folder .. "/behaviors/" .. name, "this is not Lua")
      end
      helper.write(file, marker(2))
      wait_for_mark(world, 2)
      assert.same({}, world:errors())
    end)

    it("sees new and deleted files", function()
      local world, _, folder = marked_world { watch = true }
      local function defined()
        return world:eval "return ai.definition('profile', 'new') ~= nil"
      end
      helper.write(folder .. "/profiles/deep/new.lua", "ai.profile 'new' {}")
      wait(world, defined)
      os.remove(folder .. "/profiles/deep/new.lua")
      wait(world, function()
        return not defined()
      end)
    end)

    it("ignores a file that has just become empty", function()
      local world, file, folder = marked_world { watch = true }
      helper.write(file, "")
      helper.write(folder .. "/profiles/other.lua", "")
      wait(world, function()
        return helper.events(world, "reloaded")[1]
      end)
      assert.same({}, world:errors())
      assert.equal(1, mark_of(world))
    end)
  end)
end)
