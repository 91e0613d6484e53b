return { name = "compound", level = "yard" }
