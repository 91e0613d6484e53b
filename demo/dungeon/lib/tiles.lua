-- Questions about a map, in metres.

local generator = require "generator"
local rules = require "rules"

local tiles = {}

local SIZE, WIDE, HIGH = rules.tile, rules.cell[1], rules.cell[2]
local DOORWAY = 2 * SIZE -- from a door's middle, within which nothing spawns

---@param map Map
---@param x integer
---@param y integer
---@return string
function tiles.get(map, x, y)
  local row = map.rows[y + 1]
  return row and x >= 0 and x < #row and row:sub(x + 1, x + 1) or " "
end

---@param tile Square|Door
---@return Vector
function tiles.middle(tile)
  return ai.vector((tile.x + 0.5) * SIZE, (tile.y + 0.5) * SIZE)
end

---@param map Map
---@param x integer
---@param y integer
---@return integer? room if the tile is floor
function tiles.owner(map, x, y)
  return tiles.get(map, x, y) == "." and generator.owner(map, x // WIDE, y // HIGH) or nil
end

---@param map Map
---@param at Vector
---@return integer? room nothing in a wall or a doorway
function tiles.room_at(map, at)
  return tiles.owner(map, math.floor(at.x / SIZE), math.floor(at.y / SIZE))
end

---@param room Room
---@return Square low
---@return Square high the corners of the walls around it
function tiles.corners(room)
  local low, high = { x = math.maxinteger, y = math.maxinteger }, { x = 0, y = 0 }
  for _, cell in ipairs(room.cells) do
    low.x, high.x = math.min(low.x, cell.x * WIDE), math.max(high.x, (cell.x + 1) * WIDE)
    low.y, high.y = math.min(low.y, cell.y * HIGH), math.max(high.y, (cell.y + 1) * HIGH)
  end
  return low, high
end

---@param map Map
---@param index integer a room
---@return Door[]
function tiles.doors(map, index)
  local doors = {}
  for _, door in ipairs(map.doors) do
    if door.rooms[1] == index or door.rooms[2] == index then doors[#doors + 1] = door end
  end
  return doors
end

---Where things may spawn in a room.
---@param map Map
---@param index integer
---@return Vector[]
function tiles.spots(map, index)
  local spots, doors = {}, tiles.doors(map, index)
  local low, high = tiles.corners(map.rooms[index])
  for y = low.y + 1, high.y - 1 do
    for x = low.x + 1, high.x - 1 do
      local at, free = tiles.middle { x = x, y = y }, tiles.owner(map, x, y) == index
      for _, door in ipairs(doors) do
        free = free and at:distance(tiles.middle(door)) >= DOORWAY
      end
      if free then spots[#spots + 1] = at end
    end
  end
  return spots
end

---The spot nearest to the middle of a room.
---@param map Map
---@param index integer
---@return Vector
function tiles.heart(map, index)
  local low, high = tiles.corners(map.rooms[index])
  local middle, best = (tiles.middle(low) + tiles.middle(high)) / 2, nil
  for _, spot in ipairs(tiles.spots(map, index)) do
    if not best or spot:distance(middle) < best:distance(middle) then best = spot end
  end
  return best or middle
end

---Covers the walls with straight runs.
---@param map Map
---@return { at: Vector, length: integer, angle: number }[]
function tiles.walls(map)
  local runs, taken = {}, {}
  local function is_open(x, y)
    return tiles.get(map, x, y) == "#" and not taken[y << 16 | x]
  end
  for row, text in ipairs(map.rows) do
    for column in text:gmatch "()#" do
      local x, y, length = column - 1, row - 1, 0
      local east = is_open(x + 1, y) and 1 or 0
      while length < WIDE and is_open(x + length * east, y + length * (1 - east)) do
        taken[(y + length * (1 - east)) << 16 | x + length * east] = true
        length = length + 1
      end
      local at = tiles.middle { x = x, y = y }
        + ai.vector(east, 1 - east) * ((length - 1) * SIZE / 2)
      if length > 0 then runs[#runs + 1] = { at = at, length = length, angle = 90 - 90 * east } end
    end
  end
  return runs
end

return tiles
