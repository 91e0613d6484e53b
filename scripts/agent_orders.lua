-- An agent's methods for moving, facing and looking. What an action orders ends with it.

local agents = require "scripts.agents"
local native = require "scripts.native"
local orders = require "scripts.tree.orders"
local routes = require "scripts.routes"
local text = require "scripts.text"
local world = require "scripts.world"

---@type table<string, fun(agent: Agent, ...: any): ...: any>
local methods = {}

local WITHIN = 0.25
local NO_OPTIONS = {}

---An order belongs to the agent's own running action. Anyone else's lasts until it ends.
---@param record Record
---@return string?
local function owner_of_order(record)
  return world.record == record and world.leaf or nil
end

---A `run` table may stand as the options, so only a plain one is searched for misspellings.
---@param what string
---@param options any
---@param known table<string, true>
---@return table
local function check_options(what, options, known)
  if options == nil then return NO_OPTIONS end
  if type(options) ~= "table" then
    text.fail("%s's options must be a table, not %s", what, text.show(options))
  end
  for name in next, getmetatable(options) and NO_OPTIONS or options do
    if not known[name] then
      text.fail("%s has no option %s%s", what, text.show(name), text.hint(name, known))
    end
  end
  return options
end

local MOVE_OPTIONS = { speed = true, within = true }

---@param record Record
---@return string? reason why it cannot move
local function immobile(record)
  return record.state == "dead" and "dead"
    or world.registry.npc[record.npc].sensor and "sensor"
    or nil
end

function methods.move_to(agent, to, options)
  options = check_options("move_to", options, MOVE_OPTIONS)
  local speed, within = options.speed, options.within or WITHIN
  local record = agents.record(agent)
  if immobile(record) then return "failure", immobile(record) end
  record.move_owner = owner_of_order(record)
  return native.move_to(agent, to, speed, within)
end

local ROUTE_OPTIONS = { speed = true, route = true }

function methods.follow_route(agent, options)
  options = check_options("follow_route", options, ROUTE_OPTIONS)
  local name, speed = options.route, options.speed
  local record, named = agents.record(agent), world.level.route_names
  if name and not named[name] then
    text.fail("there is no route %s%s", text.show(name), text.hint(name, named))
  end
  if immobile(record) then return "failure", immobile(record) end
  local route = named[name] or routes.usual(record)
  if not route then return "failure", "no route" end
  record.move_owner = owner_of_order(record)
  return native.follow(agent, route.key, speed)
end

function methods.drive(agent, velocity)
  local record = agents.record(agent)
  if immobile(record) then return end
  record.move_owner = owner_of_order(record)
  native.drive(agent, velocity)
end

function methods.stop(agent)
  agents.record(agent).move_owner = nil
  native.stop(agent)
end

function methods.claim(agent, place)
  local record = agents.record(agent)
  local fields = type(place) == "table" and not native.to_vector(place) and native.copy(place)
    or { position = place }
  fields.position = native.to_point(fields.position, "the place to claim")
  if record.state == "dead" or not native.claim(agent, fields.position) then return false end
  record.place, record.claim_owner = native.frozen_copy(fields), owner_of_order(record)
  return true
end

function methods.release(agent)
  agents.record(agent).claim_owner = nil
  orders.release(agent)
end

function methods.face(agent, toward)
  local record = agents.record(agent)
  native.face(agent, toward)
  record.face_owner = toward ~= nil and owner_of_order(record) or nil
end

function methods.look_at(agent, what)
  local record = agents.record(agent)
  native.look_at(agent, what)
  record.look_owner = what ~= nil and owner_of_order(record) or nil
end

function methods.scan(agent, width, seconds)
  local record = agents.record(agent)
  native.scan(agent, width, seconds)
  record.look_owner = owner_of_order(record)
end

return methods
