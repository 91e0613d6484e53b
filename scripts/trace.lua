-- Each agent's recent decisions, for a host that asks to inspect. None of it is state: it is not
-- saved, and it never changes a run. Without that host, trees are built with none of this in them.

local events = require "scripts.events"
local native = require "scripts.native"
local world = require "scripts.world"

local trace = {}

---@class Trace
---@field status table<string, Status|"aborted"> by node: how it last ended, or that it runs
---@field at table<string, number> by node: since when
---@field value table<string, any> by node: what its condition or its score last gave
---@field log table[] the oldest first
---@field bids table<integer, table> by request

local MOST_KEPT = 40

---@type table<Record, Trace>
local traces = setmetatable({}, { __mode = "k" })

---@param record Record
---@return Trace
function trace.of(record)
  traces[record] = traces[record] or { status = {}, at = {}, value = {}, log = {}, bids = {} }
  return traces[record]
end

---Logs a decision. One that repeats the last is counted in its place.
---@param record Record
---@param subsystem string
---@param text string
---@param more? table
function trace.note(record, subsystem, text, more)
  if not world.settings.inspect then return end
  local log, entry = trace.of(record).log, more or {}
  local last = log[#log]
  entry.subsystem, entry.text, entry.time = subsystem, text, native.now()
  if last and last.text == text and last.line == entry.line then
    entry.count, log[#log] = (last.count or 1) + 1, nil
  end
  if #log == MOST_KEPT then table.remove(log, 1) end
  log[#log + 1] = entry
  if world.settings.trace then
    local event = native.copy(entry)
    event.name, event.agent, event.label = "trace", record.agent, record.name or record.npc
    events.notify(event, native.weigh(event))
  end
end

---Has what a node's condition or score gives remembered.
---@param key string
---@param ask any
---@return any
function trace.asking(key, ask)
  if not world.settings.inspect or type(ask) ~= "function" then return ask end
  return function(agent)
    local value = ask(agent)
    trace.of(world.record).value[key] = type(value) == "number" and value or value and true or false
    return value
  end
end

return trace
