return require("square").level(10000, "red_fighter", "blue_fighter")
