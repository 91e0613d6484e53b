-- `spread` is a blade's arc, or the fan of a volley. lib/rules.lua has the windups.

ai.weapon "blade" { kind = "melee", loudness = 0 }
ai.weapon "missile" { kind = "projectile", loudness = 0, range = 30 }

ai.weapon "hero_sword" {
  extends = "blade",
  damage = 20,
  range = 2.1,
  spread = 130,
  cooldown = 0.38,
}
ai.weapon "hero_bow" { extends = "missile", damage = 13, range = 11, speed = 22, cooldown = 0.45 }

ai.weapon "fangs" { extends = "blade", damage = 7, range = 1.3, spread = 110, cooldown = 0.9 }
ai.weapon "cleaver" { extends = "blade", damage = 14, range = 2.1, spread = 110, cooldown = 0.9 }
ai.weapon "club" { extends = "blade", damage = 26, range = 3, spread = 360, cooldown = 1.5 }
ai.weapon "bone_bow" { extends = "missile", damage = 12, speed = 12, cooldown = 1.4 }
ai.weapon "shade_blade" { extends = "blade", damage = 12, range = 2.2, spread = 120, cooldown = 1 }
ai.weapon "shade_bow" { extends = "missile", damage = 9, speed = 13, cooldown = 1.3 }

ai.weapon "slam" { extends = "blade", damage = 28, range = 4.2, spread = 360, cooldown = 1 }
ai.weapon "volley" { extends = "missile", damage = 14, speed = 9, spread = 60, cooldown = 0.6 }
ai.weapon "nova" { extends = "missile", damage = 14, speed = 7, spread = 360, cooldown = 0.6 }
ai.weapon "spiral" { extends = "missile", damage = 12, speed = 7, spread = 360, cooldown = 0.17 }
