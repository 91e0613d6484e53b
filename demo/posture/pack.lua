return { name = "posture" }
