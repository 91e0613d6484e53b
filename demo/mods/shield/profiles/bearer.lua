-- Slow to walk and slow to turn: the way to beat it is to get round it.
ai.profile "bearer" {
  extends = "shooter",
  aggressivity = 1,
  thresholds = { flee = false },
  speed = { patrol = 1.2, alerted = 1.6, combat = 1.6, taking_cover = 1.6 },
  turn_rate = 90,
}

ai.weapon "sidearm" { extends = "pistol", damage = 8, range = 10, cooldown = 0.9, spread = 8 }

ai.callout "advance" { lines = { "Stay behind me!", "Shield up. Advancing!" }, priority = 8 }
ai.callout "shield_down" { lines = { "Shield's down! Find cover!" }, priority = 8 }
