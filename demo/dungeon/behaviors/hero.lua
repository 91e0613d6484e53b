-- The hero: a machine that obeys the inputs.

local effects = require "effects"
local items = require "items"
local rules = require "rules"

ai.npc "hero" {
  player = true,
  kind = "protector",
  profile = "hero",
  behavior = "hero",
  weapon = "hero_sword",
  health = 1000, -- only a ceiling: upgrades and items decide
  radius = 0.45,
  color = "#58b6f0",
  react = function()
    return "idle"
  end,
  on_damage = function()
    return ai.memory.god_mode and 0 or nil
  end,
}

ai.behavior "hero" { ai.bt.machine { group = "hero", default = "on_foot" } }

---@return DungeonRun? run unless a menu is up
local function playing()
  return ai.memory.screen == "run" and ai.memory.run or nil
end

---@return Vector no longer than 1
local function stick()
  local move = ai.vector(ai.input "move" or { 0, 0 })
  return move / math.max(1, move:length())
end

---@param weapon string
---@return fun(agent: Agent, run: table, down: any)
local function take_up(weapon)
  return function(agent, _, down)
    if down and playing() then agent.weapon = weapon end
  end
end

---@param agent Agent
---@param down any
local function drink(agent, _, down)
  local run = playing()
  if not (down and run and run.potions > 0) then return end
  local gain = math.min(rules.hero.potion_heals, items.stats(run).health - agent.health)
  if gain <= 0 then return end
  run.potions, agent.health = run.potions - 1, agent.health + gain
  agent:did "heal"
  effects.add(run, "ring", agent.position, { color = 0x7fd98a, reach = 1.8 })
  effects.add(run, "number", agent.position, { amount = gain, color = 0x7fd98a })
  effects.sound "reloaded"
end

---@param agent Agent
---@param down any
---@return string?
local function dash(agent, _, down)
  return down and playing() and ai.now() >= (agent.memory.next_dash or 0) and "dash" or nil
end

ai.state "adventuring" {
  inputs = { key_1 = take_up "hero_sword", key_2 = take_up "hero_bow", throw = drink, use = drink },
}

ai.state "on_foot" {
  extends = "adventuring",
  group = "hero",
  inputs = { dash = dash, key_space = dash, alt_fire = dash, crouch = dash },
  update = function(agent)
    local run, aim, move = playing(), ai.input "aim", stick()
    if not run then return agent:stop() end
    agent:drive(move * items.stats(run).speed)
    agent:face(aim)
    if ai.input "fire" then
      agent:attack(aim or agent.position + ai.vector(1, 0):rotated(agent.facing))
    end
  end,
}

-- Nothing can hit it.
ai.state "dash" {
  extends = "adventuring",
  group = "hero",
  params = { speed = 17, seconds = 0.2, cooldown = 0.7 },
  enter = function(agent, run)
    local way, memory = stick(), agent.memory
    way = way:length() > 0 and way:normalized() or ai.vector(1, 0):rotated(agent.facing)
    run.ends, memory.dashed = ai.now() + run.seconds, ai.now()
    memory.next_dash = run.ends + run.cooldown
    memory.safe_until = math.max(memory.safe_until or 0, run.ends + 0.05)
    agent:drive(way * run.speed)
    agent:did "dash"
    effects.sound "swing"
  end,
  update = function(agent, run)
    if ai.now() >= run.ends or not playing() then return "success" end
    effects.add(ai.memory.run, "ghost", agent.position, {})
  end,
  next = "on_foot",
}
