-- The methods and fields of an agent. The fields that the kernel holds are in bindings/fields.c.

local agents = require "scripts.agents"
local combat = require "scripts.combat"
local native = require "scripts.native"
local props = require "scripts.props"
local teams = require "scripts.teams"
local text = require "scripts.text"
local validate = require "scripts.validate"
local world = require "scripts.world"

---@type table<string, fun(agent: Agent, ...: any): ...: any>
local methods = {}

local WITHIN = 0.25
local AMOUNT = { type = "number", low = 0, high = 1e12 }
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

function methods.move_to(agent, to, options)
  options = check_options("move_to", options, MOVE_OPTIONS)
  local speed, within = options.speed, options.within or WITHIN
  local record = agents.record(agent)
  if record.state == "dead" then return "failure", "dead" end
  record.move_owner = owner_of_order(record)
  return native.move_to(agent, to, speed, within)
end

---@param record Record
---@return integer? key
local function nearest_route(record)
  local kind, routes, least, nearest =
    world.registry.npc[record.npc].kind, world.level.routes, math.huge, nil
  for index = 1, #routes do
    local route = routes[index]
    if route.kind == kind or route.kind == "any" then
      local distance = native.route_distance(index, record.agent)
      if distance < least then
        least, nearest = distance, route.key
      end
    end
  end
  return nearest
end

local ROUTE_OPTIONS = { speed = true, route = true }

function methods.follow_route(agent, options)
  options = check_options("follow_route", options, ROUTE_OPTIONS)
  local name, speed = options.route, options.speed
  local record, routes = agents.record(agent), world.level.route_names
  if name and not routes[name] then
    text.fail("there is no route %s%s", text.show(name), text.hint(name, routes))
  end
  if record.state == "dead" then return "failure", "dead" end
  local route = routes[name or record.origin.route]
  local key = route and route.key
    or record.origin.route ~= false and (native.route_of(agent) or nearest_route(record))
  if not key then return "failure", "no route" end
  record.move_owner = owner_of_order(record)
  return native.follow(agent, key, speed)
end

function methods.drive(agent, velocity)
  local record = agents.record(agent)
  record.move_owner = owner_of_order(record)
  if record.state ~= "dead" then native.drive(agent, velocity) end
end

function methods.stop(agent)
  agents.record(agent).move_owner = nil
  native.stop(agent)
end

function methods.face(agent, toward)
  local record = agents.record(agent)
  native.face(agent, toward)
  record.face_owner = toward ~= nil and owner_of_order(record) or nil
end

function methods.can_see(agent, what)
  if native.kind_of(what) ~= "prop" then return native.can_see(agent, what) end
  local placed = props.need(what)
  return native.can_see(
    agent,
    placed.placement.at + native.vector(0, 0, placed.prefab.height / 2),
    placed.id
  )
end

function methods.attack(agent, weapon, at)
  local record, registry = agents.record(agent), world.registry
  if type(weapon) == "string" then
    return combat.attack(record, registry:need("weapon", weapon), at)
  end
  return combat.attack(record, registry.weapon[record.weapon], weapon)
end

local HIT = {
  type = "record",
  fields = {
    attacker = { type = "agent" },
    from = { type = "position" },
    weapon = { type = "string" },
  },
}

function methods.damage(agent, amount, options)
  local hit = validate.argument("damage", HIT, options == nil and NO_OPTIONS or options)
  hit.amount = validate.argument("damage's amount", AMOUNT, amount)
  return combat.damage(agents.record(agent), hit)
end

function methods.use(agent, prop)
  return props.use(prop, agents.record(agent))
end

function methods.is_hostile_to(agent, other)
  return teams.filter { hostile_to = agents.record(agent).agent } >> teams.number(other) & 1 == 1
end

-- stylua: ignore
---@type table<string, fun(record: Record, npc: Npc): any>
local GETTERS = {
  max_health = function(_, npc) return npc.health end,
  kind = function(_, npc) return npc.kind end,
  profile = function(_, npc) return npc.profile end,
  ammo = function(record) return (combat.rounds(record)) end,
  loaded = function(record) return (select(2, combat.rounds(record))) end,
  post = function(record) return record.origin.at end,
  post_facing = function(record) return record.origin.facing end,
}

local HEALTH = { type = "number", low = -math.huge, high = math.huge }
local STANCE = { type = "choice", values = { "standing", "crouching" } }
local ROUNDS = { type = "number", low = 0, high = 1e9, whole = true }

---@type table<string, fun(record: Record, value: any)>
local SETTERS = {
  health = function(record, value)
    combat.set_health(record, validate.argument("agent.health", HEALTH, value))
  end,
  stance = function(record, value)
    if value == record.agent.stance then return end
    native.set_crouched(
      record.agent,
      validate.argument("agent.stance", STANCE, value) == "crouching"
    )
  end,
  weapon = function(record, value)
    record.weapon, record.switched =
      value and world.registry:need("weapon", value).name or nil, true
  end,
  ammo = function(record, value)
    combat.set_ammo(record, validate.argument("agent.ammo", ROUNDS, value))
  end,
}

local members = {
  teleport = native.place,
  wake = native.wake,
  contacts = native.contacts,
  distance_to = native.distance,
}
for name, method in next, methods do
  members[name] = native.expose(method)
end

---@param what string
---@param field any
---@param ... table<string, any>
local function refuse_field(what, field, ...)
  local known = {}
  for _, names in ipairs { ... } do
    for name in next, names do
      known[name] = true
    end
  end
  text.fail("%s has no field %s%s", what, text.show(field), text.hint(field, known))
end

native.open_agents(members, function(agent, field)
  if not GETTERS[field] then refuse_field("an agent", field, members, GETTERS) end
  local record = world.state.agents[native.id_of(agent)]
  return record and GETTERS[field](record, world.registry.npc[record.npc])
end)

native.metatable("agent").__newindex = function(agent, field, value)
  if not SETTERS[field] then
    local advice =
      "only its ammo, health, stance and weapon can; keep your own data in agent.memory"
    text.fail("an agent's %s cannot be set: %s", text.show(field), advice)
  end
  SETTERS[field](agents.record(agent), value)
end

local sensed = {}
native.open_sensed(sensed, function(view, field)
  refuse_field(native.describe(view), field, sensed)
end)
