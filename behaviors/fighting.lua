local UNARMED_RANGE = 2

---@param agent Agent
---@return number
local function range_of(agent)
  local weapon = ai.definition("weapon", agent.weapon)
  return weapon and weapon.range or UNARMED_RANGE
end

-- Closes in until the target is in sight and well within range.
ai.action "chase" {
  params = { share_of_range = 0.7, speed = false },
  update = function(agent, run)
    local target, range = agent.target, range_of(agent)
    if not target then return "failure" end
    if target.visible and target.distance <= range * run.share_of_range then return "success" end
    agent:look_at(target)
    if agent:move_to(target, run) == "running" then return "running" end
    if not target.visible then return "failure" end
    return target.distance <= range and "success" or "running"
  end,
}

-- Stands and attacks. It succeeds when the target gets out of range or sight.
ai.action "attack" {
  params = { aim = 0.5, when_empty = "knife" },
  enter = function(_, run)
    run.started = ai.now()
  end,
  update = function(agent, run)
    local target = agent.target
    if not target then return "failure" end
    if not target.visible or target.distance > range_of(agent) then return "success" end
    agent:face(target)
    agent:look_at(target)
    local from, to = agent.position, target.position
    local bearing = math.deg(math.atan(to.y - from.y, to.x - from.x))
    local on_target = math.abs((bearing - agent.facing + 180) % 360 - 180) < 20
    if on_target and ai.now() - run.started >= run.aim then
      local _, reason = agent:attack(target)
      if reason == "empty" then agent.weapon = run.when_empty end
    end
  end,
}

local EYE_LEVEL, CROUCHED_LEVEL = { 0, 0, 1.65 }, { 0, 0, 0.95 }

---The nearest place that can be reached without a long way round and hides a crouching agent.
---@param agent Agent
---@param danger Vector
---@param reach number
---@return Vector?
local function find_shelter(agent, danger, reach)
  local eye, away = danger + EYE_LEVEL, (agent.position - danger):normalized()
  for distance = 0, reach, 1.5 do
    for step = 0, distance > 0 and 11 or 0 do
      local place = agent.position + away:rotated((step + 1) // 2 * (step % 2 * 60 - 30)) * distance
      local hidden = place:distance(danger) > 3
        and not ai.line_of_sight(eye, place + CROUCHED_LEVEL)
      local path = hidden and ai.find_path(agent, place)
      local reached = path and path.length < distance * 1.5 + 1 and path.points[#path.points]
      if reached and not ai.line_of_sight(eye, reached + CROUCHED_LEVEL) then return reached end
    end
  end
end

-- Gets out of the target's sight and crouches; in the open, it crouches where it is.
ai.action "take_cover" {
  params = { reach = 7.5 },
  enter = function(agent, run)
    run.place = agent.target and find_shelter(agent, agent.target.position, run.reach)
  end,
  update = function(agent, run)
    agent:look_at(agent.target)
    if run.place and agent:move_to(run.place) == "running" then return "running" end
    run.place, agent.stance = nil, "crouching"
  end,
  exit = function(agent)
    agent.stance = "standing"
  end,
}
