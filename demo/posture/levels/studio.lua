-- A portrait is seen from the east, so a facing of 0 looks at the viewer.
return {
  size = { 40, 40 },
  spawns = { { npc = "sitter", name = "sitter", at = { 20, 20 }, facing = 0 } },
}
