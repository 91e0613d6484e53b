return { name = "hardcore", version = "1.0" }
