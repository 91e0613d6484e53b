return { name = "crowd", level = "crossing" }
