-- Every shooter carries a grenade, for whoever hides from it.

local bt, act = ai.bt, ai.act

local HIDDEN_SECONDS = 0.8
local OVERHEAD = ai.vector(0, 0, 2)

ai.patch("npc", "shooter", { memory = { grenades = 1 }, color = "#9e2b25" })

---A guard that holds interrupts the fight even if its action then fails, so this one asks all that
---`throw_grenade` will. Other npcs may run the shooter's tree, and have no `grenades` at all.
---@param agent Agent
---@return boolean
local function can_flush(agent)
  local target = agent.target
  if not target or target.visible or (agent.memory.grenades or 0) == 0 then return false end
  local grenade = ai.definition("weapon", "grenade") ---@cast grenade table
  return (agent.state == "combat" or agent.state == "taking_cover")
    and ai.now() - target.time > HIDDEN_SECONDS
    and target.distance > grenade.radius + 2
    and target.distance <= grenade.range
    and ai.line_of_sight(agent.position + OVERHEAD, target.position + OVERHEAD)
    and not ai.near(target.position, grenade.radius + 1, { team = agent.team, limit = 1 })[1]
end

---@param agent Agent
---@return Vector?
local function last_known(agent)
  return agent.target and agent.target.position
end

ai.patch("behavior", "shooter", {
  insert = bt.when(can_flush, act.throw_grenade { at = last_known }, { id = "flush", retry = 1 }),
  before = "fight",
})
