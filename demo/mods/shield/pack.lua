return { name = "shield", version = "1.0" }
