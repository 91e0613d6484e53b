-- What one agent has half noticed: entries that add up, and fade.

local native = require "scripts.native"
local world = require "scripts.world"

local suspicion = {}

local MOST_ENTRIES = 16

---@param record Record
---@return Suspicion[] entries those that are left, with what is left of each
---@return number total
function suspicion.of(record)
  local seconds, now = world.registry.npc[record.npc].character.suspicion.seconds, native.now()
  local left, total = {}, 0.0
  for _, entry in ipairs(record.suspicions or left) do
    if now - entry.time < seconds then
      local amount = entry.amount * (1 - (now - entry.time) / seconds)
      left[#left + 1] =
        { kind = entry.kind, position = entry.position, time = entry.time, amount = amount }
      total = total + amount
    end
  end
  return left, total
end

---@param record Record
---@param entry Suspicion
---@return number total
function suspicion.add(record, entry)
  local left, entries = #suspicion.of(record), record.suspicions or {}
  entry.time = native.now()
  record.suspicions =
    table.move(entries, #entries - math.min(left, MOST_ENTRIES - 1) + 1, #entries, 1, {})
  table.insert(record.suspicions, entry)
  return (select(2, suspicion.of(record)))
end

return suspicion
