local bt, act = ai.bt, ai.act

ai.npc "guard" {
  profile = "guard",
  behavior = "guard",
  weapon = "rifle",
  health = 100,
  color = "#e0705a",
}

---@param agent Agent
---@return boolean?
local function sees_target(agent)
  return agent.target and agent.target.visible
end

---The last place that a hostile was sensed or a noise came from, unless it has been searched.
---@param agent Agent
---@return Sensed?
local function lead_of(agent)
  local lead = agent.target or agent.noise
  return lead and lead.time > (agent.memory.searched or -1) and lead or nil
end

ai.behavior "guard" {
  bt.when(sees_target, bt.loop(bt.sequence { act.chase {}, act.attack {} }), { id = "fight" }),
  -- A search goes on after the guard has forgotten what started it.
  bt.when(lead_of, act.investigate {}, { id = "investigate", abort = "lower" }),
  act.patrol { id = "patrol" },
  act.stand_guard { id = "stand_guard" },
}

ai.action "investigate" {
  params = { seconds = 4, within = 1, speed = false },
  update = function(agent, run)
    local lead = lead_of(agent)
    if lead and lead.time ~= run.sensed then
      run.place, run.sensed, run.arrived = lead.position, lead.time, nil
      agent:face()
    end
    if not run.place then return "failure" end
    if not run.arrived then
      if agent:move_to(run.place, run) == "running" then return "running" end
      -- A place that it cannot reach, it looks at from where it is.
      local way = run.place - agent.position
      run.arrived, run.facing = ai.now(), way:length() > 2 and way:angle() or agent.facing
    end
    local share = (ai.now() - run.arrived) / run.seconds
    if share < 1 then return agent:face(run.facing + 130 * math.sin(share * 2 * math.pi)) end
    agent.memory.searched = run.sensed
    return "success"
  end,
}

ai.action "patrol" {
  params = { route = false, speed = false },
  update = function(agent, run)
    -- The kernel does the walking, so there is nothing to say unless a reload changed the order.
    if
      agent.move_status == "running"
      and run.route == run.given_route
      and run.speed == run.given_speed
    then
      return "running"
    end
    run.given_route, run.given_speed = run.route, run.speed
    return (agent:follow_route(run))
  end,
}

-- It ends now and then, so that a route drawn meanwhile is found.
ai.action "stand_guard" {
  params = { seconds = 2 },
  update = function(agent, run)
    if not run.arrived then
      if agent:move_to(agent.post) == "running" then return "running" end
      run.arrived = ai.now()
    end
    agent:face(agent.post_facing)
    return ai.now() - run.arrived >= run.seconds and "success" or "running"
  end,
}
