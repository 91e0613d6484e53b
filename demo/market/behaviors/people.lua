local bt, act = ai.bt, ai.act

local SHOPPER_COLOR = "#c9b48a"

ai.npc "shopper" { extends = "civilian", profile = "townsfolk", color = SHOPPER_COLOR }
ai.npc "porter" { extends = "shopper", color = "#9db58c" }
ai.npc "pilgrim" { extends = "shopper", color = "#c79a9a" }

ai.npc "watchman" { extends = "protector" }

-- Tough enough that there is time to edit a profile before the fight is over.
ai.npc "infiltrator" { extends = "infiltrator", color = SHOPPER_COLOR, health = 350 }

ai.behavior "delivery" {
  group = "errand",
  bt.sequence {
    act.move_to { to = "cellar", within = 1 },
    act.play { name = "deliver", seconds = 2 },
  },
}
