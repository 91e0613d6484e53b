return require("square").level(0, "", "")
