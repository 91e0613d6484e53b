-- The player is an agent like any other, whose one action does what the host's inputs say.

ai.npc "player" {
  player = true,
  kind = "protector",
  profile = "player",
  behavior = "player",
  weapon = "pistol",
  health = 150,
  color = "#58b6f0",
  react = function()
    return "idle"
  end,
}

ai.behavior "player" { ai.act.obey { id = "obey" } }

---@param agent Agent
---@param run table
local function walk(agent, run)
  local crouching, move = ai.input "crouch", ai.input "move"
  agent.stance = crouching and "crouching" or "standing"
  if not move or (move.x or move[1]) == 0 and (move.y or move[2]) == 0 then return agent:stop() end
  move = ai.vector(move)
  agent:drive(move / math.max(1, move:length()) * (crouching and run.sneak_speed or run.run_speed))
  if not crouching and ai.now() >= (run.next_step or 0) then
    run.next_step = ai.now() + run.step_seconds
    ai.noise { source = agent, loudness = run.step_loudness }
  end
end

---@param agent Agent
local function use_nearest(agent)
  for _, prop in ipairs(ai.props { near = agent, radius = 3 }) do
    if (prop.door or prop.name) and agent:use(prop) then return end
  end
end

ai.action "obey" {
  params = { run_speed = 4.2, sneak_speed = 1.9, step_seconds = 0.35, step_loudness = 0.35 },
  update = function(agent, run)
    walk(agent, run)
    local aim, use = ai.input "aim", ai.input "use"
    agent:face(aim)
    if aim and ai.input "fire" then agent:attack(aim) end
    if aim and ai.input "throw" then agent:attack("stone", aim) end
    if use and not run.using then use_nearest(agent) end
    run.using = use
  end,
}
