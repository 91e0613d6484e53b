-- Commands for the console.

---@param agent? Agent
---@return Agent
local function selected(agent)
  return agent or error("select an agent first", 0)
end

ai.command "spawn" {
  help = "NPC X Y: makes an agent",
  run = function(words)
    return ai.spawn { npc = words[1], at = { words[2], words[3] } }
  end,
}

ai.command "kill" {
  help = "Kills the selected agent",
  run = function(_, agent)
    selected(agent).health = 0
  end,
}

ai.command "heal" {
  help = "Heals or revives the selected agent",
  run = function(_, agent)
    selected(agent).health = selected(agent).max_health
  end,
}

ai.command "alert" {
  help = "STATE: puts every compound in that state",
  run = function(words)
    for _, compound in ipairs(ai.compounds.all()) do
      ai.compounds.set_state(compound.name, words[1])
    end
  end,
}
