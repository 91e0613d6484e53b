-- Gives each world of a spec the functions that the program lends, and the option `data`.

local picket = require "picket"

---@param lend fun(data?: string): userdata lends to the next world, while it lasts
return function(lend)
  local make, lenders = picket.world, setmetatable({}, { __mode = "k" })
  function picket.world(options)
    if type(options or {}) ~= "table" then error("picket.world takes a table of options", 2) end
    local rest = {}
    for name, value in pairs(options or {}) do
      rest[name] = value
    end
    local data = rest.data
    rest.data = nil
    local lender = lend(data)
    local made, world = pcall(make, rest)
    if not made then error(world, 2) end
    lenders[world] = lender
    return world
  end
end
