return { name = "arena", level = "player" }
