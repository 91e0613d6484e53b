return { name = "dungeon", level = "keep" }
