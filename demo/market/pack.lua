return { name = "market", level = "square" }
