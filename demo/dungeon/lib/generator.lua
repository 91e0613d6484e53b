-- Grows a tree of rooms on a grid of cells, and then carves it into tiles.

local dice = require "dice"
local rules = require "rules"

local generator = {}

local WIDE, HIGH, GRID = rules.cell[1], rules.cell[2], rules.grid
local WAYS = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
local SHAPES = { "1x1", "2x1", "1x2", "2x2", "L" }
local PILLARS = { {}, { 2, 2, 6, 4 }, { 2, 4, 6, 2 } } -- pairs within a cell, off the doors' lines

---@param map Map
---@param x integer
---@param y integer
---@return integer? room
function generator.owner(map, x, y)
  return x >= 0 and x < GRID and map.owners[y * GRID + x] or nil
end

local owner = generator.owner

---@param shape string
---@param roll Roll
---@return Square[]
local function cells_of(shape, roll)
  local cells = {}
  for y = 0, (shape == "1x1" or shape == "2x1") and 0 or 1 do
    for x = 0, (shape == "1x1" or shape == "1x2") and 0 or 1 do
      cells[#cells + 1] = { x = x, y = y }
    end
  end
  if shape == "L" then table.remove(cells, roll(4)) end
  return cells
end

---@param map Map
---@param kind string
---@param shape string
---@param cells Square[]
---@param depth integer
local function add_room(map, kind, shape, cells, depth)
  map.rooms[#map.rooms + 1] =
    { kind = kind, shape = shape, cells = cells, depth = depth, torches = {}, bones = {} }
  for _, cell in ipairs(cells) do
    map.owners[cell.y * GRID + cell.x] = #map.rooms
  end
end

---In the middle of the wall between two cells.
---@param map Map
---@param cell Square
---@param way integer[]
local function add_door(map, cell, way)
  map.doors[#map.doors + 1] = {
    x = cell.x * WIDE + (1 + way[1]) * WIDE // 2,
    y = cell.y * HIGH + (1 + way[2]) * HIGH // 2,
    rooms = { owner(map, cell.x, cell.y), owner(map, cell.x + way[1], cell.y + way[2]) },
  }
end

---@param map Map
---@param parent Room
---@param kind string
---@param shape string
---@param roll Roll
---@return boolean attached
local function attach(map, parent, kind, shape, roll)
  for _ = 1, 12 do
    local from, way, cells = parent.cells[roll(#parent.cells)], WAYS[roll(4)], cells_of(shape, roll)
    local entry = cells[roll(#cells)]
    local east, north, free = from.x + way[1] - entry.x, from.y + way[2] - entry.y, true
    for _, cell in ipairs(cells) do
      cell.x, cell.y = cell.x + east, cell.y + north
      free = free and math.min(cell.x, cell.y) >= 0 and math.max(cell.x, cell.y) < GRID
      free = free and not owner(map, cell.x, cell.y)
    end
    if free then
      add_room(map, kind, shape, cells, parent.depth + 1)
      add_door(map, from, way)
      return true
    end
  end
  return false
end

---@param map Map
---@param roll Roll
local function add_loops(map, roll)
  local joined = {}
  for _, door in ipairs(map.doors) do
    joined[1 << door.rooms[1] | 1 << door.rooms[2]] = true
  end
  for index, room in ipairs(map.rooms) do
    for _, cell in ipairs(room.kind == "fight" and room.cells or {}) do
      for side = 1, 2 do
        local way = WAYS[side]
        local other = owner(map, cell.x + way[1], cell.y + way[2]) or index
        local pair, neighbour = 1 << index | 1 << other, map.rooms[other]
        local near = neighbour.kind == "fight" and math.abs(neighbour.depth - room.depth) <= 1
        if other ~= index and near and not joined[pair] and roll() < rules.loop_chance then
          joined[pair] = true
          add_door(map, cell, way)
        end
      end
    end
  end
end

---@param roll Roll
---@return Map? map nothing if it has grown into a corner
local function grow(roll)
  local map, shapes = { rows = {}, rooms = {}, doors = {}, owners = {} }, {}
  local rooms = map.rooms
  add_room(map, "start", "1x1", { { x = roll(GRID - 2), y = roll(GRID - 2) } }, 0)
  for index = 1, rules.fights do
    shapes[index] = SHAPES[(index - 1) % #SHAPES + 1]
  end
  for _, shape in ipairs(dice.shuffle(shapes, roll)) do
    -- Mostly on from the newest room, so that the boss is far off.
    local parent = rooms[roll() < 0.7 and #rooms or roll(#rooms)]
    local attached = attach(map, parent, "fight", shape, roll)
      or attach(map, rooms[roll(#rooms)], "fight", shape, roll)
    if not attached then return nil end
  end
  local deepest = rooms[1]
  for _, room in ipairs(rooms) do
    if room.depth >= deepest.depth then deepest = room end
  end
  if not attach(map, deepest, "boss", "2x2", roll) then return nil end
  for _ = 1, rules.vaults do
    if not attach(map, rooms[1 + roll(rules.fights)], "vault", "1x1", roll) then return nil end
  end
  add_loops(map, roll)
  return map
end

---@param map Map
---@param index integer
---@param cell Square
---@param tiles string[][]
---@param roll Roll
local function carve_cell(map, index, cell, tiles, roll)
  local room, left, bottom = map.rooms[index], cell.x * WIDE, cell.y * HIGH
  local west, south =
    owner(map, cell.x - 1, cell.y) == index, owner(map, cell.x, cell.y - 1) == index
  for y = 0, HIGH do
    local row = tiles[bottom + y + 1]
    for x = 0, WIDE do
      local floor = x < WIDE and y < HIGH and (x > 0 or west) and (y > 0 or south)
      if x + y == 0 then floor = floor and owner(map, cell.x - 1, cell.y - 1) == index end
      if row[left + x + 1] ~= "." then row[left + x + 1] = floor and "." or "#" end
    end
  end
  local pillars = PILLARS[room.kind == "fight" and roll(#PILLARS) or 1]
  if room.kind == "boss" then pillars = { WIDE // 2, HIGH // 2 } end
  for pair = 1, #pillars, 2 do
    tiles[bottom + pillars[pair + 1] + 1][left + pillars[pair] + 1] = "#"
  end
  if owner(map, cell.x, cell.y + 1) ~= index and roll() < rules.torch_chance then
    table.insert(room.torches, { x = left + 2, y = bottom + HIGH })
    table.insert(room.torches, { x = left + WIDE - 2, y = bottom + HIGH })
  end
  for _ = 1, roll(3) do
    local x, y = left + roll(WIDE - 1), bottom + roll(HIGH - 1)
    if tiles[y + 1][x + 1] == "." then table.insert(room.bones, { x = x, y = y }) end
  end
end

---@param map Map
---@param roll Roll
---@return Map map
local function carve(map, roll)
  local tiles, blank = {}, {}
  for x = 1, GRID * WIDE + 1 do
    blank[x] = " "
  end
  for y = 1, GRID * HIGH + 1 do
    tiles[y] = { table.unpack(blank) }
  end
  for index, room in ipairs(map.rooms) do
    for _, cell in ipairs(room.cells) do
      carve_cell(map, index, cell, tiles, roll)
    end
  end
  for _, door in ipairs(map.doors) do
    tiles[door.y + 1][door.x + 1] = "+"
  end
  for y, row in ipairs(tiles) do
    map.rows[y] = table.concat(row)
  end
  return map
end

---@param seed integer
---@return Map
function generator.dungeon(seed)
  local roll = dice.new(seed)
  for _ = 1, 500 do
    local map = grow(roll)
    if map then return carve(map, roll) end
  end
  error "the rooms do not fit the grid; lower `fights` in lib/rules.lua"
end

---The one room that the menus stand in.
---@return Map
function generator.camp()
  local map = { rows = {}, rooms = {}, doors = {}, owners = {} }
  add_room(map, "start", "2x2", cells_of("2x2", dice.new(0)), 0)
  local room = carve(map, dice.new(3)).rooms[1]
  room.torches = {}
  for x = 2, 2 * WIDE - 2, 4 do
    table.insert(room.torches, { x = x, y = 2 * HIGH })
  end
  return map
end

return generator
