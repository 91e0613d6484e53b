-- The kinds of order that belong to the action which gave them.

local native = require "scripts.native"
local world = require "scripts.world"

local orders = {}

---@param agent Agent
function orders.release(agent)
  world.state.agents[agent.id].place = nil
  native.claim(agent)
end

---How each is cancelled, by the field of a Record that holds its owner's key.
---@type table<string, fun(agent: Agent)>
local CANCEL = {
  move_owner = native.stop,
  face_owner = native.face,
  look_owner = native.look_at,
  claim_owner = orders.release,
}

---@param record Record
---@param key? string an action's; nothing for every order, whoever gave it
function orders.cancel(record, key)
  for owner, cancel in next, CANCEL do
    if not key or record[owner] == key then
      record[owner] = nil
      cancel(record.agent)
    end
  end
end

---@param record Record
---@param survivors table<string, string> the new key of each action that goes on, by its old one
function orders.hand_over(record, survivors)
  for owner, cancel in next, CANCEL do
    if record[owner] and not survivors[record[owner]] then cancel(record.agent) end
    record[owner] = survivors[record[owner]]
  end
end

return orders
