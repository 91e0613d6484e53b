return {
  size = { 48, 32 },
  walls = {
    { from = { 30, 18 }, to = { 35.4, 18.4 } },
    { from = { 36.6, 18 }, to = { 42, 18.4 } },
    { from = { 30, 18.4 }, to = { 30.4, 27 } },
    { from = { 41.6, 18.4 }, to = { 42, 27 } },
    { from = { 30, 27 }, to = { 42, 27.4 } },
    { from = { 8, 0 }, to = { 8.5, 9 } },
  },
  props = {
    { prefab = "door", name = "hq_door", at = { 36, 18.2 } },
    { prefab = "container", at = { 19, 20 }, angle = 20 },
    { prefab = "container", at = { 25, 10 }, angle = 90 },
    { prefab = "crate", at = { 11, 14 } },
    { prefab = "crate", at = { 18, 11 }, angle = 15 },
    { prefab = "barrier", at = { 36, 10 } },
  },
  routes = {
    { name = "yard", kind = "enemy", loop = true, points = { { 14, 5 }, { 44, 5 }, { 44, 15 }, { 14, 15 } } },
    { name = "north", kind = "enemy", points = { { 10, 26 }, { 20, 28 }, { 27, 24 } } },
  },
  markers = { landing_pad = { 35, 25 } },
  volumes = { { name = "hq", from = { 30, 18 }, to = { 42, 27.4 } } },
  spawns = {
    { npc = "player", name = "player", at = { 3, 3 }, facing = 90 },
    { npc = "guard", name = "gate_guard", at = { 20, 5 } },
    { npc = "guard", at = { 40, 15 }, facing = 180 },
    { npc = "guard", at = { 20, 28 } },
    { npc = "guard", name = "hq_guard", at = { 36, 24 }, facing = -90, route = false },
  },
}
