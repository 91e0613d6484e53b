ai.profile "hero" { extends = "player", acceleration = 90, turn_rate = 100000 }

-- A monster always knows where the hero is.
ai.profile "monster" {
  senses = { sight = 60, field_of_view = 360, notice = 0, memory = 60, hearing = 0 },
  acceleration = 45,
  turn_rate = 900,
  speed = { combat = 4.4 },
}

ai.tuning "shade" {
  extends = "standard",
  weapons = { melee = "shade_blade", ranged = "shade_bow" },
  style = "melee",
  states = { flank = { center = 0.5, scale = { from = 1, to = 1.2 } } },
}
