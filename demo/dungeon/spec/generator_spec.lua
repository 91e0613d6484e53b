local game = require "spec.game"

after_each(game.clean)

-- The generator is plain Lua, which is quicker to call here than through a world.
package.path = game.folder .. "/lib/?.lua;" .. package.path
local generator = require "generator"

local FLOOR = ("."):byte()

-- Sets that can be joined. `join` tells whether they were two.
local function sets()
  local parents = {}
  local function find(each)
    return parents[each] and find(parents[each]) or each
  end
  local function join(first, second)
    first, second = find(first), find(second)
    if first ~= second then parents[first] = second end
    return first ~= second
  end
  return find, join
end

-- Joins the stretches of floor that touch, from the tiles alone. Gives a function from a tile to
-- its room, and the count of rooms; or nothing if a stretch lies next to the void.
local function find_rooms(text, width)
  local find, join = sets()
  local starts, ends, count, below = {}, {}, 0, 1
  for start, past in text:gmatch "()%.+()" do
    local around = text:sub(start - width, past - 1 - width)
      .. text:sub(start - 1, past)
      .. text:sub(start + width, past - 1 + width)
    if start <= width or past + width > #text or around:find(" ", 1, true) then return nil end
    starts[#starts + 1], ends[#ends + 1], count = start, past, count + 1
    while ends[below] <= start - width do
      below = below + 1
    end
    for other = below, #starts do
      if starts[other] >= past - width then break end
      if join(start, starts[other]) then count = count - 1 end
    end
  end
  local function room_at(at)
    if text:byte(at) ~= FLOOR then return nil end
    return text:byte(at - 1) == FLOOR and room_at(at - 1) or find(at)
  end
  return room_at, count
end

local function problem_of(map)
  local text, width = table.concat(map.rows), #map.rows[1]
  local room, count = find_rooms(text, width)
  local join, joins = select(2, sets()), 0
  if not room then return "a wall is missing" end
  if count ~= #map.rooms then return "a passage with no door is open, or a room is cut in two" end
  if select(2, text:gsub("%+", "")) ~= #map.doors then return "a door is missing" end
  for at in text:gmatch "()%+" do
    local way = room(at - 1) and 1 or width
    local side = width + 1 - way
    for step = 1, 2 do
      local before, after = room(at - step * way), room(at + step * way)
      if not (before and after and before ~= after) then return "a door is blocked" end
    end
    if text:sub(at - side, at - side) .. text:sub(at + side, at + side) ~= "##" then
      return "a door has no frame"
    end
    if join(room(at - way), room(at + way)) then joins = joins + 1 end
  end
  if joins ~= count - 1 then return "it is not all connected" end
  for _, each in ipairs(map.rooms) do
    for _, torch in ipairs(each.torches) do
      local at = torch.y * width + torch.x + 1
      local wall, below = text:sub(at - 1, at + 1), text:sub(at - width - 1, at - width + 1)
      if wall ~= "###" or below ~= "..." then return "a torch is by a door or a corner" end
    end
  end
end

it("makes 1,000 dungeons that are connected, with every shape and no blocked door", function()
  local seen, lit, tops = {}, 0, 0
  for seed = 1, 1000 do
    local map, shapes, kinds = generator.dungeon(seed), {}, {}
    local problem = problem_of(map)
    if problem then
      error(("seed %d: %s\n%s"):format(seed, problem, table.concat(map.rows, "\n")))
    end
    for _, room in ipairs(map.rooms) do
      local columns = {}
      for _, cell in ipairs(room.cells) do
        tops, columns[cell.x] = tops + (columns[cell.x] and 0 or 1), true
      end
      shapes[room.shape], kinds[room.kind] = #room.cells, (kinds[room.kind] or 0) + 1
      lit = lit + #room.torches / 2
    end
    assert(shapes["1x1"] == 1 and shapes["2x1"] == 2 and shapes["1x2"] == 2, seed)
    assert(shapes["2x2"] == 4 and shapes.L == 3 and kinds.boss == 1 and kinds.start == 1, seed)
    assert(not seen[table.concat(map.rows)], "two seeds give one dungeon")
    seen[table.concat(map.rows)] = true
  end
  assert.is_near(0.5, lit / tops, 0.02)
end)

it("is held to that by a check which sees a blocked door, a lost room and a hole", function()
  local function spoilt(x, y, map, tile)
    map.rows[y + 1] = map.rows[y + 1]:sub(1, x) .. (tile or "#") .. map.rows[y + 1]:sub(x + 2)
    return problem_of(map)
  end
  local map = generator.dungeon(1)
  local door = table.remove(map.doors, 10) -- the boss's
  assert.equal("it is not all connected", spoilt(door.x, door.y, map))
  map = generator.dungeon(1)
  local north = door.y % 6 == 0 and 1 or 0
  assert.equal("a door is blocked", spoilt(door.x + 1 - north, door.y + north, map))
  assert.equal("a wall is missing", spoilt(door.x, door.y, generator.dungeon(1), " "))
  assert.matches("^a passage with no door", spoilt(door.x, door.y, generator.dungeon(1), "."))
end)

it("lets the pathfinder through every door, and nowhere once they are shut", function()
  local world = game.open()
  for seed = 1, 5 do
    world:eval(("require('runs').begin(%d)"):format(seed))
    world:run [[
      local tiles = require "tiles"
      for _, door in ipairs(run.map.doors) do
        local east = tiles.get(run.map, door.x - 1, door.y) == "."
        local way = east and ai.vector(2, 0) or ai.vector(0, 2)
        local at = tiles.middle(door)
        assert(ai.find_path(at - way, at + way, { npc = "hero" }).length < 4.1, "a door is blocked")
      end
      for index = 2, #run.map.rooms do
        assert(ai.find_path(hero, tiles.heart(run.map, index)), "a room is out of reach")
        for _, spot in ipairs(tiles.spots(run.map, index)) do
          for _, door in ipairs(tiles.doors(run.map, index)) do
            assert(spot:distance(tiles.middle(door)) > 3, "things spawn in a doorway")
          end
        end
      end
      for _, door in ipairs(run.map.doors) do door.gate.solid = true end
      for index = 2, #run.map.rooms do
        assert(not ai.find_path(hero, tiles.heart(run.map, index)), "a wall has a hole")
      end]]
  end
end)
