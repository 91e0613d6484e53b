-- Things to furnish a town with. Each gives a list of walls, since a wall has one colour.

local scenery = {}

local STONE, WATER, WOOD, CANVAS = "#9a9fa8", "#3f93c4", "#8d6b45", "#e4dcc8"
local PRODUCE = { "#e0a23c", "#c8503f", "#86b04b", "#e6cf5a", "#9a5fb0" }
local ROOFS = { 0x7d5346, 0x566378, 0x82634a, 0x714a48, 0x5d6868 }
local HOUSE_SIZE = 4.4

---@param x number
---@param y number
---@param radius number
---@param height number
---@param color string
---@param lobes integer? How many bulges it has.
---@return table
local function disc(x, y, radius, height, color, lobes)
  local points, corners = {}, lobes and lobes * 3 or radius > 1 and 20 or 10
  for index = 1, corners do
    local reach = lobes and index % 3 == 0 and radius * 0.88 or radius
    local angle = 2 * math.pi * index / corners
    points[index] = { x + reach * math.cos(angle), y + reach * math.sin(angle) }
  end
  return { points = points, height = height, color = color }
end

---@param color integer
---@param light number
---@return string
local function lit(color, light)
  local red, green, blue = color >> 16, color >> 8 & 255, color & 255
  return ("#%02x%02x%02x"):format(red * light // 1, green * light // 1, blue * light // 1)
end

---The four slopes of a hipped roof, lit from the north-west.
---@param west number
---@param south number
---@param east number
---@param north number
---@param style integer
---@return table[]
local function roof(west, south, east, north, style)
  local hip, middle = (east - west) * 0.3, (south + north) / 2
  local left, right = { west + hip, middle }, { east - hip, middle }
  local slopes = {
    { light = 1.1, { east, north }, { west, north }, left, right },
    { light = 0.98, { west, north }, { west, south }, left },
    { light = 0.72, { west, south }, { east, south }, right, left },
    { light = 0.84, { east, south }, { east, north }, right },
  }
  local walls = {}
  for index, slope in ipairs(slopes) do
    walls[index] = {
      points = { table.unpack(slope) },
      height = 4 + style / 4,
      color = lit(ROOFS[style], slope.light),
    }
  end
  return walls
end

---Houses that fill a box.
---@param west number
---@param south number
---@param east number
---@param north number
---@return table[]
function scenery.block(west, south, east, north)
  local columns = math.max(1, (east - west) // HOUSE_SIZE)
  local rows = math.max(1, (north - south) // HOUSE_SIZE)
  local width, depth = (east - west) / columns, (north - south) / rows
  local houses = {}
  for column = 0, columns - 1 do
    for row = 0, rows - 1 do
      local x, y = west + column * width, south + row * depth
      local style = math.floor(west + south + column * 2 + row) % #ROOFS + 1
      houses[#houses + 1] = roof(x, y, x + width, y + depth, style)
    end
  end
  return scenery.join(houses)
end

---A striped awning, with a counter of produce to its north (`side` 1) or its south (-1).
---@param x number
---@param y number
---@param side integer
---@param color string
---@return table[]
function scenery.stall(x, y, side, color)
  local walls = {
    { from = { x - 1.6, y }, to = { x + 1.6, y + side * 0.8 }, height = 0.9, color = WOOD },
  }
  for stripe = 0, 6 do
    walls[#walls + 1] = {
      from = { x - 1.75 + stripe / 2, y },
      to = { x - 1.25 + stripe / 2, y - side * 1.2 },
      height = 2.2,
      color = stripe % 2 == 0 and color or CANVAS,
    }
  end
  for basket = -2, 2 do
    local produce = PRODUCE[(math.floor(x / 2) + basket) % #PRODUCE + 1]
    walls[#walls + 1] = disc(x + basket * 0.6, y + side * 0.42, 0.19, 1, produce)
  end
  return walls
end

---@param x number
---@param y number
---@return table[]
function scenery.fountain(x, y)
  return {
    disc(x, y, 2.7, 0.6, STONE),
    disc(x, y, 2.25, 0.65, WATER),
    disc(x, y, 1.15, 0.7, "#74bde3", 8),
    disc(x, y, 0.55, 1.5, STONE),
  }
end

---@param x number
---@param y number
---@return table[]
function scenery.tree(x, y)
  return { disc(x, y, 1.15, 3, "#3f7250", 7), disc(x - 0.15, y + 0.15, 0.65, 3.5, "#548c5c", 5) }
end

---@param groups table[][]
---@return table[]
function scenery.join(groups)
  local walls = {}
  for _, group in ipairs(groups) do
    table.move(group, 1, #group, #walls + 1, walls)
  end
  return walls
end

return scenery
