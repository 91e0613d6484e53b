return require "pit" "rusher"
