-- Reload: a cold load, then a swap between two ticks, or no change at all.

local Problems = require "scripts.problems"
local agents = require "scripts.agents"
local carry = require "scripts.tree.carry"
local events = require "scripts.events"
local faults = require "scripts.faults"
local level = require "scripts.level"
local loader = require "scripts.loader"
local native = require "scripts.native"
local packs = require "scripts.packs"
local plain = require "scripts.plain"
local teams = require "scripts.teams"
local world = require "scripts.world"

local reload = {}

---The files as they were at the last try, good or not.
---@type table<string, string>
local tried = {}

---@param before table<string, string>
---@param after table<string, string>
---@return string[] paths
local function differences(before, after)
  local changed = {}
  for _, texts in ipairs { before, after } do
    for path in next, texts do
      changed[path] = before[path] ~= after[path] or nil
    end
  end
  return native.keys(changed)
end

---A file caught half written is often valid Lua, so it may not take their type from the living.
---@param registry Registry
---@param problems Problems
local function check_types(registry, problems)
  local function check(definition, kept, users)
    local source = definition.entry.source
    if kept[definition.name] or not registry.texts[source.path] then return end
    local message = string.format("the %s '%s' is gone, but there are %s of it; define it again, or delete the whole file to remove them",
      definition.entry.kind, definition.name, users)
    problems:add { file = source.path, line = definition.entry.line, message = message }
  end
  for _, record in ipairs(agents.all()) do
    if record.state ~= "dead" then check(world.registry.npc[record.npc], registry.npc, "living agents") end
  end
  for _, state in next, world.state.props do
    if state.placement then check(world.registry.prefab[state.placement.prefab], registry.prefab, "props") end
  end
end

---Starts a level from nothing.
---@param registry Registry
---@param built Level
local function start(registry, built)
  native.reset()
  teams.apply()
  faults.running = Problems.new()
  world.registry, world.state, world.names = registry, world.new_state(), {}
  level.commit(built)
  events.emit { name = "start", level = built.name }
  level.populate()
  level.prepare_paths()
end

---Brings an agent in line with its npc's present definition.
---@param record Record
function reload.refresh(record)
  local npc = world.registry.npc[record.npc]
  if record.switched and record.weapon and not world.registry.weapon[record.weapon] then record.switched = nil end
  if not record.switched then record.weapon = npc.weapon or nil end
  record.health = math.min(record.health, npc.health)
  agents.configure(record)
end

---@param registry Registry
---@param retry boolean
---@return fun(record: Record): Nodes, table<string, string>
local function carrier_to(registry, retry)
  local old, renames = world.registry, {}
  return function(record)
    local name, tree = record.npc, registry.npc[record.npc].tree
    renames[name] = renames[name] or carry.renames(old.npc[name].tree, tree)
    return carry.over(tree, record.nodes, renames[name], retry)
  end
end

local MOST_ROUNDS = 8

---Ends, under the old code, what the new has no place for. An exit may spawn, so this takes rounds.
---@param registry Registry
---@param carried fun(record: Record): Nodes, table<string, string>
local function wind_down(registry, carried)
  local seen = {}
  for _ = 1, MOST_ROUNDS do
    local any = false
    for _, record in ipairs(agents.all()) do
      if record.agent.valid and not seen[record] then
        any, seen[record] = true, true
        if registry.npc[record.npc] then
          agents.drop_actions(record, select(2, carried(record)))
        else
          agents.interrupt(record, "removed")
        end
      end
    end
    if not any then return end
  end
end

---@param registry Registry
---@param built Level
---@param edited boolean whether any file differs; if none does, the run goes on exactly as it would
local function swap(registry, built, edited)
  local carried = carrier_to(registry, edited)
  wind_down(registry, carried)
  world.registry, world.state.halted = registry, {}
  level.commit(built)
  for _, record in ipairs(agents.all()) do
    local npc = registry.npc[record.npc]
    carry.install(record, npc.tree, carried(record))
    reload.refresh(record)
    if edited then plain.fill(record.memory, npc.memory) end
    if edited or record.faulted then native.wake(record.agent) end
    record.faulted = nil
  end
  level.populate()
  level.prepare_paths()
end

---@param problems Problems
---@return nil, string, true
local function refuse(problems)
  faults.loading = problems
  return nil, problems:summary(), true
end

---@param watched? boolean whether the watcher asks: then files may be in mid-save, or unchanged
---@return true? loaded
---@return string? problems
---@return true? the_packs_are_to_blame
function reload.run(watched)
  local found, texts = packs.read(watched and tried or nil)
  if watched and not differences(tried, texts)[1] then return true end
  tried = texts
  local problems, running = Problems.new(), world.registry
  local registry = loader.load(found, texts, problems)
  if registry and running then check_types(registry, problems) end
  local name = registry and (running and world.state.level or level.first(registry, problems))
  local built = registry and not problems.list[1] and level.build(registry, name, problems)
  if not (registry and built) then
    events.notify { name = "reload_failed" }
    return refuse(problems)
  end
  local files, first_try = differences(running and running.texts or {}, texts), not faults.loading.list[1]
  faults.clear()
  if running then
    swap(registry, built, files[1] ~= nil)
  else
    start(registry, built)
  end
  if running or not first_try then events.notify { name = "reloaded", files = running and files or {} } end
  return true
end

---@return true?, string?, true?
function reload.restart()
  local problems, registry = Problems.new(), world.registry
  local built = level.build(registry, level.first(registry, problems), problems)
  if not built or problems.list[1] then return refuse(problems) end
  start(registry, built)
  return true
end

---@return true?, string?, true?
function reload.check()
  local problems = Problems.new()
  local found, texts = packs.read()
  local registry = loader.load(found, texts, problems)
  if registry then
    local first = level.first(registry, problems)
    if first and not registry.entries.level[first] then level.build(registry, first, problems) end
    for _, name in ipairs(native.keys(registry.entries.level)) do
      level.build(registry, name, problems)
    end
  end
  if problems.list[1] then return refuse(problems) end
  return true
end

return reload
