-- A crate or a barrier hides someone who crouches behind it, and not someone who stands.
ai.prefab "crate" { size = { 1.2, 1.2 }, height = 1.2, color = "#a9824f" }
ai.prefab "barrier" {
  size = { 3, 0.6 },
  height = 1.1,
  color = "#9aa0a6",
  cover = {
    { at = { -0.8, 0.8 }, normal = { 0, 1 } },
    { at = { 0.8, 0.8 }, normal = { 0, 1 } },
    { at = { -0.8, -0.8 }, normal = { 0, -1 } },
    { at = { 0.8, -0.8 }, normal = { 0, -1 } },
  },
}
ai.prefab "planks" { extends = "barrier", color = "#b8935a", pieces = 4, piece_health = 60 }

ai.prefab "container" { size = { 6, 2.4 }, height = 2.6, color = "#4f7f8f" }

-- Three walls, open towards its angle.
ai.prefab "shed" {
  points = {
    { 1, 1 },
    { -1, 1 },
    { -1, -1 },
    { 1, -1 },
    { 1, -0.8 },
    { -0.8, -0.8 },
    { -0.8, 0.8 },
    { 1, 0.8 },
  },
  height = 2.2,
  color = "#6f6350",
  cover = { { at = { -0.25, 0 }, normal = { 1, 0 }, kind = "hiding" } },
}

-- It fills a gap of 1.2 m, or laps over a narrower one.
ai.prefab "door" { size = { 1.2, 0.2 }, height = 2.4, door = true, color = "#d2a24c" }
