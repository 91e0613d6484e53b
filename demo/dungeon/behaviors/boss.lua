-- The boss: a machine with a state for each third of his health.

local arms = require "arms"
local effects = require "effects"
local rooms = require "rooms"

local bt, act = ai.bt, ai.act

ai.npc "lich" {
  extends = "monster",
  behavior = "lich",
  weapon = "slam",
  health = 1500,
  radius = 0.9,
  memory = { diamonds = 80, blood = 0xb07cff, steady = true, phase = 1 },
}

-- It shows its line for `windup` seconds, and then runs along it.
ai.action "charge" {
  params = { windup = 0.7, speed = 16, seconds = 0.7, damage = 22, recover = 0.6 },
  enter = function(agent, run)
    local way = agent.target and agent.target.position - agent.position or ai.vector(1, 0)
    run.way, run.starts = way:normalized(), ai.now() + run.windup
    agent.memory.charge = agent.position + run.way * (run.speed * run.seconds)
    agent:face(way:angle())
  end,
  update = function(agent, run)
    local age, game = ai.now() - run.starts, ai.memory.run
    agent:wake(0)
    if age < 0 then return "running" end
    agent.memory.charge = nil
    if age > run.seconds or not game then
      agent:stop()
      return age > run.seconds + run.recover and "success" or "running"
    end
    agent:drive(run.way * run.speed)
    if agent:distance_to(game.hero) < agent.radius + game.hero.radius + 0.3 then
      arms.wound(game, agent, game.hero, run.damage)
    end
  end,
  exit = function(agent)
    agent.memory.charge = nil
  end,
}

ai.action "whirl" {
  params = { seconds = 3, turn = 75 }, -- degrees a second
  update = function(agent, run, dt)
    run.age = (run.age or 0) + dt
    agent:attack("spiral", agent.position + ai.vector(1, 0):rotated(run.age * run.turn))
    return run.age >= run.seconds and "success" or "running"
  end,
}

ai.action "summon" {
  params = { npcs = {}, most = 3 }, -- none come while he has that many
  enter = function(_, run)
    local game = ai.memory.run
    if game and #game.foes <= run.most then rooms.summon(game, run.npcs) end
  end,
}

---@param speed number
---@return Node
local function slam(speed)
  return bt.selector {
    bt.timeout(2.5, act.assault { within = 3.2, speed = speed, recover = 0.6 }),
    act.wait { seconds = 0 },
  }
end

---@param weapon string
---@return Node
local function cast(weapon)
  return act.assault { weapon = weapon, within = 30, recover = 0.3 }
end

ai.behavior "lich.proud" { bt.sequence { cast "volley", cast "volley", slam(3.6) } }

ai.behavior "lich.angry" {
  bt.sequence {
    act.summon { npcs = { "skeleton", "skeleton", "archer" }, most = 1 },
    cast "nova",
    act.charge {},
    cast "volley",
    slam(4.2),
    act.charge {},
  },
}

ai.behavior "lich.desperate" {
  bt.sequence {
    act.summon { npcs = { "shade", "bat", "bat" }, most = 1 },
    cast "nova",
    act.whirl {},
    act.charge { windup = 0.5, recover = 0.2 },
    slam(5),
    cast "volley",
  },
}

local PHASES = { "lich.proud", "lich.angry", "lich.desperate" }
local CRIES = { false, "He calls up the dead", "He has nothing left to lose" }

for phase, name in ipairs(PHASES) do
  ai.state(name) {
    behavior = name,
    enter = function(agent)
      local run = ai.memory.run
      agent.memory.phase = phase
      if not (run and CRIES[phase]) then return end
      run.banner = { title = "Phase " .. phase, text = CRIES[phase], time = ai.now() }
      effects.add(run, "ring", agent.position, { color = 0xb07cff, reach = 9 })
      effects.shake(run, 0.5)
      effects.sound "blast"
    end,
    switch = function(agent)
      return agent.health <= agent.max_health * (1 - phase / #PHASES) and PHASES[phase + 1] or nil
    end,
  }
end

ai.behavior "lich" { bt.when("combat", bt.machine { table.unpack(PHASES) }) }

-- What he raised falls with him. It runs before "bury" has removed him.
ai.hook "banish" {
  on = "died",
  run = function(event)
    local run = ai.memory.run
    if not (run and run.fight and event.agent.npc == "dungeon:lich") then return end
    run.fight.arrivals = {}
    for _, foe in ipairs(run.foes) do
      if foe.valid then foe.health = 0 end
    end
    effects.shake(run, 0.9)
    effects.sound "blast"
  end,
}
