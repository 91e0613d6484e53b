ai.profile "medic" { extends = "shooter", aggressivity = 0.3, caution = 0.8 }

ai.callout "coming" { lines = { "Medic, on my way!", "Hold on, I'm coming!" }, priority = 5 }
ai.callout "treating" { lines = { "Stay with me.", "Let's have a look at you." }, priority = 6 }
ai.callout "missing" { lines = { "There's nobody here to treat." }, priority = 6 }
ai.callout "thanks" { lines = { "Thanks, doc.", "I owe you one." }, priority = 6, cooldown = 0 }
