-- Two hostile teams. Fighters are the stock guard and protector. Marchers sense and react as they
-- do, but keep walking from one random place to the next, with an eye on the nearest enemy.

local bt, act = ai.bt, ai.act
local square = require "square"

ai.npc "red_fighter" { extends = "guard", radius = 0.5 }
ai.npc "blue_fighter" { extends = "protector", radius = 0.5 }
ai.npc "red_marcher" { extends = "red_fighter", behavior = "march" }
ai.npc "blue_marcher" { extends = "blue_fighter", behavior = "march" }

---A spawn may give the first one.
---@param agent Agent
---@return Position
local function next_goal(agent)
  local goal = agent.memory.goal or square.somewhere()
  agent.memory.goal = nil
  return goal
end

ai.action "eye_target" {
  update = function(agent)
    agent:look_at(agent.target)
  end,
}

ai.behavior "march" {
  bt.parallel {
    policy = "any",
    act.move_to { to = next_goal, speed = 3.5, within = 1 },
    act.eye_target {},
  },
}
