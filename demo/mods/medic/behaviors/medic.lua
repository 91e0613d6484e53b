-- A medic for each garrison. All that sets it apart is the job that it bids for.

ai.npc "medic" {
  profile = "medic",
  behavior = "shooter", -- its `request` branch runs whatever job the agent has won
  weapon = "pistol",
  garrison = true,
  memory = { shaken_until = 0, live_grenade = false },
  requests = { revive = 1 },
  color = "#f4f1ea",
}

-- On the first tick, or as soon as the mod is added to a running game.
ai.hook "arrive" {
  on = "tick",
  once = true,
  run = function()
    for _, compound in ipairs(ai.compounds.all()) do
      if compound.team == "enemy" then
        ai.spawn { npc = "medic", at = compound.headquarters, route = false }
      end
    end
  end,
}
