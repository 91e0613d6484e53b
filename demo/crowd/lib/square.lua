-- The open square that the crowd stands on.

local SIDE, MARGIN = 256, 2

local square = {}

---@return Vector
function square.somewhere()
  local span = SIDE - 2 * MARGIN
  return ai.vector(MARGIN + span * ai.random(), MARGIN + span * ai.random())
end

---A level with two kinds of npc, mixed evenly.
---@param count integer
---@param one string
---@param other string
---@return table
function square.level(count, one, other)
  local spawns = {}
  for index = 1, count do
    local npc = index % 2 == 0 and one or other
    spawns[index] = { npc = npc, at = square.somewhere(), facing = 360 * ai.random() }
  end
  return { size = { SIDE, SIDE }, spawns = spawns }
end

return square
