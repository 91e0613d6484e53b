-- Events: queued for the hooks of the next events phase, and logged for the host.

local faults = require "scripts.faults"
local native = require "scripts.native"
local text = require "scripts.text"
local world = require "scripts.world"

local events = {}

---The runtime's own, which scripts can hook but not emit.
events.BUILT_IN = text.set [[start tick input spawned removed seen lost forgotten heard noise attack
  reloading hurt died used reloaded reload_failed warning]]

local MOST_LOGGED = 65536
local AGENT_QUOTA, HOOK_QUOTA, HOOK_QUOTA_AN_AGENT = 1000, 10000, 8

local log, logged = {}, 0 -- a ring

---@type table<Record|Hook, integer>
local emitted = {}

local tick_event = { name = "tick" }
local tick_view = native.freeze(tick_event)

---Tells the host alone, so that the run is not changed.
---@param event table
function events.notify(event)
  event.time = native.ticks() / world.settings.tick_rate
  log[logged % MOST_LOGGED + 1] = event
  logged = logged + 1
end

---@param message string
function events.warn(message)
  native.log("warning: " .. message)
  events.notify { name = "warning", message = message }
end

---@return Event[]
function events.take_log()
  local taken = {}
  for index = math.max(0, logged - MOST_LOGGED), logged - 1 do
    taken[#taken + 1] = log[index % MOST_LOGGED + 1]
  end
  log, logged = {}, 0
  return taken
end

---Each agent and hook has its own quota for a tick, so an echo stops the one that keeps it going.
local function count_against_quota()
  local emitter = world.record or world.hook
  if not emitter then return end
  emitted[emitter] = (emitted[emitter] or 0) + 1
  local quota = world.record and AGENT_QUOTA
    or HOOK_QUOTA + HOOK_QUOTA_AN_AGENT * native.population()
  if emitted[emitter] > quota then native.flood() end
end

---@param event table it must be plain data that nothing else holds
function events.emit(event)
  count_against_quota()
  events.notify(event)
  if world.registry.hooks_on[event.name] then table.insert(world.state.queue, event) end
end

---An event that a script made also wakes the agent that it is about.
---@param event table
function events.raise(event)
  events.emit(event)
  if native.kind_of(event.agent) == "agent" and event.agent.valid then native.wake(event.agent) end
end

---@param seconds number
---@param event table
function events.raise_after(seconds, event)
  count_against_quota()
  local timers = world.state.timers
  local tick = native.ticks() + math.max(1, math.ceil(seconds * world.settings.tick_rate - 1e-6))
  timers[tick] = timers[tick] or {}
  table.insert(timers[tick], event)
end

---Whether a hook may run for this event. A `once` hook is used up by being asked.
---@param hook Hook
---@param event Event
---@return boolean
local function claim(hook, event)
  local state = world.state
  if state.halted[hook.name] then return false end
  if not hook.once then return true end
  local keeper = hook.once == true and state or state.agents[native.id_of(event.agent)]
  if not keeper or (keeper.fired and keeper.fired[hook.name]) then return false end
  keeper.fired = keeper.fired or {}
  keeper.fired[hook.name] = true
  return true
end

---@param hooks Hook[]?
---@param event Event
local function run_hooks(hooks, event)
  for index = 1, hooks and #hooks or 0 do
    local hook = hooks[index] ---@diagnostic disable-line: need-check-nil
    if claim(hook, event) then
      world.hook = hook
      local ran, fault = native.guard(hook.run, event)
      world.hook = nil
      if not ran then
        world.state.halted[hook.name] = true
        faults.report(fault, hook.entry)
      end
    end
  end
end

---Runs the hooks of everything that is due, and of whatever those emit.
function events.deliver()
  local state, hooks_on, tick = world.state, world.registry.hooks_on, native.ticks()
  if next(emitted) then emitted = {} end
  local due = state.timers[tick]
  state.timers[tick] = nil
  for index = 1, due and #due or 0 do
    events.raise(due[index])
  end
  local queue, done = state.queue, 0
  for pass = 1, 2 do
    while queue[done + 1] do
      done = done + 1
      -- Hooks get a view, since the host's log holds the same table.
      run_hooks(hooks_on[queue[done].name], native.freeze(queue[done]))
    end
    if pass == 1 then
      tick_event.time, tick_event.dt = native.now(), 1 / world.settings.tick_rate
      run_hooks(hooks_on.tick, tick_view)
    end
  end
  for index = 1, done do
    queue[index] = nil
  end
end

return events
