-- Everyone in the arena knows where everyone else is, and nobody runs away.
ai.profile "fighter" {
  extends = "duelist",
  senses = { sight = 45, field_of_view = 360, notice = 0, memory = 60 },
  thresholds = { attack = 0.1 },
  reaction = { calm = 60 },
  speed = { combat = 4, taking_cover = 4 },
}

ai.profile "challenger" { extends = "fighter", acceleration = 40, turn_rate = 1440 }

-- Keener to flank than the standard, whatever the number of allies.
ai.tuning "fighter" {
  extends = "duelist",
  states = { flank = { center = 0.5, scale = { from = 1, to = 1.2 } } },
}
