return { name = "dog", version = "1.0" }
