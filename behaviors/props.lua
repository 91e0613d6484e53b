-- A crate or a barrier hides someone who crouches behind it, and not someone who stands.
ai.prefab "crate" { size = { 1.2, 1.2 }, height = 1.2, color = "#a9824f" }
ai.prefab "barrier" { size = { 3, 0.6 }, height = 1.1, color = "#9aa0a6" }

ai.prefab "container" { size = { 6, 2.4 }, height = 2.6, color = "#4f7f8f" }

-- It fills a gap of 1.2 m, or laps over a narrower one.
ai.prefab "door" { size = { 1.2, 0.2 }, height = 2.4, door = true, color = "#d2a24c" }
