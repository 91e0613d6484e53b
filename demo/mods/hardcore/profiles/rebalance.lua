-- Nothing here is new: each patch changes a stock definition, and with it all that extend it. A
-- `function(old)` scales the number, so it still holds when the stock one is retuned.

---@param factor number
---@return fun(old: number): number
local function times(factor)
  return function(old)
    return old * factor
  end
end

-- The carbine extends the rifle, so it hits harder too.
ai.patch("weapon", "rifle", { damage = times(2) })
ai.patch("weapon", "pistol", { ammo = 24 })

for _, profile in ipairs { "guard", "shooter" } do
  ai.patch("profile", profile, { senses = { hearing = times(1.25), notice = times(0.5) } })
end

-- Less time to silence a witness, and a longer search afterwards.
ai.patch("compound", "garrison", {
  radio_delay = times(0.5),
  states = { searching = { seconds = times(2) } },
})
