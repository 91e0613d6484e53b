return require("square").level(10000, "red_marcher", "blue_marcher")
