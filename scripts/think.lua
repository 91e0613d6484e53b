-- The think phase: each agent that is due picks its state and ticks its tree.

local agents = require "scripts.agents"
local native = require "scripts.native"
local profiler = require "scripts.profiler"
local reaction = require "scripts.reaction"
local world = require "scripts.world"

---@type integer[]
local due = {}

---@param record Record
---@param npc Npc
local function think(record, npc)
  reaction.update(record, npc)
  npc.tree.root.tick(record.agent, record.nodes)
end

return function()
  local records, npcs, inspecting = world.state.agents, world.registry.npc, world.settings.inspect
  world.now = native.now()
  for index = 1, native.due(due) do
    -- An earlier thinker may have removed or killed it.
    local record = records[due[index]]
    if record and not record.faulted and record.state ~= "dead" then
      world.dt = native.begin_think(record.agent)
      local npc, since = npcs[record.npc], inspecting and native.clock()
      agents.think(record, think, npc)
      if since then profiler.add("behaviors", npc.behavior or npc.name, since) end
    end
  end
end
