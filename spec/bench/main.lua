-- `make bench`. docs/performance.md says what each figure means.

local helper = require "spec.helper"

for _, name in
  ipairs(
    arg[1] and arg or { "reload", "tick", "panic", "battle", "cover", "search", "soak", "timeline" }
  )
do
  require("spec.bench." .. name)()
  helper.clean()
  print()
end
