-- The dungeon's rules have their own specs, in demo/dungeon/spec.

local helper = require "spec.helper"
local lfs = require "lfs"
local process_helper = require "spec.process_helper"

after_each(process_helper.clean)

it("passes its own specs, which do not touch the user's profile", function()
  local home = helper.folder()
  local status, output, errors = helper.run(
    process_helper.picket({ "test", "demo/dungeon" }, "XDG_DATA_HOME=" .. helper.quote(home))
  )
  assert.equal(0, status, output .. errors)
  assert.is_nil(lfs.attributes(home .. "/picket"))
end)
