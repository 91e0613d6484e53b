return { name = "medic", version = "1.0" }
