return require "pit" "dasher"
