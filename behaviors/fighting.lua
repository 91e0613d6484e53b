local UNARMED_RANGE = 2

---@param agent Agent
---@return number
local function range_of(agent)
  local weapon = ai.definition("weapon", agent.weapon)
  return weapon and weapon.range or UNARMED_RANGE
end

-- Closes in until the target is well within range.
ai.action "chase" {
  params = { share_of_range = 0.7, speed = false },
  update = function(agent, run)
    local target, range = agent.target, range_of(agent)
    if not target then return "failure" end
    if target.distance <= range * run.share_of_range then return "success" end
    if agent:move_to(target, run) == "running" then return agent:face() end
    agent:face(target)
    return target.distance <= range and "success" or "running"
  end,
}

-- Stands and attacks. It succeeds when the target gets out of range.
ai.action "attack" {
  params = { aim = 0.5, when_empty = "knife" },
  enter = function(_, run)
    run.started = ai.now()
  end,
  update = function(agent, run)
    local target = agent.target
    if not target then return "failure" end
    if target.distance > range_of(agent) then return "success" end
    agent:face(target)
    local from, to = agent.position, target.position
    local bearing = math.deg(math.atan(to.y - from.y, to.x - from.x))
    local on_target = math.abs((bearing - agent.facing + 180) % 360 - 180) < 20
    if on_target and ai.now() - run.started >= run.aim then
      local _, reason = agent:attack(target)
      if reason == "empty" then agent.weapon = run.when_empty end
    end
  end,
}
