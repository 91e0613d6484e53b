-- The rule that picks an agent's state from what it senses.

local agents = require "scripts.agents"
local faults = require "scripts.faults"
local native = require "scripts.native"
local text = require "scripts.text"
local world = require "scripts.world"

local reaction = {}

local HURT_SECONDS = 3

---@param agent Agent
---@param npc Npc
---@return string
local function usual_state(agent, npc)
  local target = agent.target
  if target and npc.kind ~= "civilian" then
    local hurt_at = agent.hurt_at
    if target.visible or (hurt_at and world.now - hurt_at < HURT_SECONDS) then return "combat" end
  end
  if target or agent.noise then return "alerted" end
  local _, following = native.route_of(agent)
  return following and "patrol" or "idle"
end

---@param record Record
---@param npc Npc
function reaction.update(record, npc)
  local state = npc.react and npc.react(record.agent) or usual_state(record.agent, npc)
  if state == record.state or record.ending then return end
  local speeds = npc.character.speed --[[@as table]]
  if not speeds[state] then
    local message = "react must return a living agent's state or nothing, not " .. text.show(state)
    faults.blame(npc.entry, message .. text.hint(state, speeds))
  end
  record.state = state
  agents.configure(record)
end

return reaction
