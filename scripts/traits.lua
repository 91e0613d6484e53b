-- An agent's traits, and the thresholds that follow from them. Only what a script has set and the
-- agent's one random draw are state, so an edited profile changes living agents.

local native = require "scripts.native"
local schemas = require "scripts.schemas"
local text = require "scripts.text"
local validate = require "scripts.validate"
local world = require "scripts.world"

local traits = {}

---@class Temper: Traits
---@field npc Npc what it was worked out from

---@type table<Record, Temper>
local tempers = setmetatable({}, { __mode = "k" })

---@type table<Record, Traits>
local views = setmetatable({}, { __mode = "k" })

local NAMES = text.set(table.concat(schemas.traits, " "))

---@param record Record
---@return Temper
function traits.of(record)
  local npc, temper = world.registry.npc[record.npc], tempers[record]
  if temper and temper.npc == npc then return temper end
  local values = {}
  for _, name in ipairs(schemas.traits) do
    local offset = native.hash(name .. record.quirk) / 2 ^ 62 - 1
    local varied = npc.character[name] + npc.character.variation * offset
    values[name] = record.traits and record.traits[name] or math.max(0, math.min(varied, 1))
  end
  values.npc, tempers[record] = npc, values
  return values
end

---The threat at which an agent is alerted, attacks and flees; false for what it never does.
---@param record Record
---@param npc Npc
---@return number alert
---@return number|false attack
---@return number|false flee
function traits.thresholds(record, npc)
  local temper, rule, given = traits.of(record), npc.character.reaction, npc.character.thresholds
  local alert, attack, flee = given.alert, given.attack, given.flee
  if alert == nil then alert = rule.alert * (1.5 - temper.caution) end
  if npc.sensor then return alert, false, false end
  if npc.kind == "civilian" or not record.agent.hostile then
    attack = false
  elseif attack == nil then
    attack = rule.attack * (1.5 - temper.aggressivity)
  end
  if flee == nil then
    local has_ally = native.any_near(record.agent, rule.ally_range, 1 << record.agent.team)
    flee = rule.flee
      + rule.flee_courage * temper.courage
      - rule.flee_wounds * (1 - record.health / npc.health)
      + (has_ally and rule.flee_loyalty * temper.loyalty or 0)
  end
  return alert, attack, flee
end

---@param name any
local function check_name(name)
  if not NAMES[name] then
    text.fail("there is no trait %s%s", text.show(name), text.hint(name, NAMES))
  end
end

---@param record Record
---@return table<string, number>
function traits.copy(record)
  local copy = {}
  for name in next, NAMES do
    copy[name] = traits.of(record)[name]
  end
  return copy
end

---What `agent.traits` gives. Setting one to nil hands it back to the profile.
---@param record Record
---@return Traits
function traits.view(record)
  views[record] = views[record]
    or setmetatable({}, {
      __index = function(_, name)
        check_name(name)
        return record.agent.valid and traits.of(record)[name] or nil
      end,
      __newindex = function(_, name, value)
        check_name(name)
        if value ~= nil then
          validate.argument("agent.traits." .. name, schemas.profile.fields[name], value)
        end
        record.traits, tempers[record] = record.traits or {}, nil
        record.traits[name] = value
      end,
      __pairs = function()
        return native.pairs(record.agent.valid and traits.copy(record) or {})
      end,
    })
  return views[record]
end

return traits
