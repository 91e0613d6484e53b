-- Random numbers from a seed of their own, so that a dungeon depends on nothing else.

local dice = {}

---A number from 0 up to 1 that depends only on an integer. It is SplitMix64.
---@param number integer
---@return number
function dice.hash(number)
  local bits = (number + 1) * 0x9E3779B97F4A7C15
  bits = (bits ~ bits >> 30) * 0xBF58476D1CE4E5B9
  bits = (bits ~ bits >> 27) * 0x94D049BB133111EB
  return ((bits ~ bits >> 31) >> 11) / (1 << 53)
end

---@alias Roll fun(sides?: integer): any from 1 to `sides`, or without them from 0 up to 1

---@param seed integer
---@return Roll
function dice.new(seed)
  local count = math.floor(dice.hash(seed) * (1 << 53))
  return function(sides)
    count = count + 1
    return sides and math.floor(dice.hash(count) * sides) + 1 or dice.hash(count)
  end
end

---@generic T
---@param list T[]
---@param roll Roll
---@return T[] list the same one
function dice.shuffle(list, roll)
  for index = #list, 2, -1 do
    local other = roll(index)
    list[index], list[other] = list[other], list[index]
  end
  return list
end

return dice
