return require "pit" "marksman"
