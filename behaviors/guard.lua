local bt = ai.bt

ai.npc "guard" {
  profile = "guard",
  behavior = "guard",
  weapon = "rifle",
  health = 100,
  requests = { investigate = 1, search = 1, defend = 0.5, defuse = 1, reinforce = 1 },
  color = "#e0705a",
}

-- The first branch is the most urgent. Put your own above the one that is here, and save:
--   bt.when(function(agent) return agent.health < 50 end, ai.act.play { name = "surrender" }),
ai.behavior "guard" {
  bt.use "person",
}
