return require "pit" "gladiator"
