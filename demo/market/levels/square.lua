-- A square with lanes round the blocks to its west and east. The alley in the north-east is blind.
local scenery = require "scenery"

local CROWD = 50
local LOOKS = { "shopper", "porter", "pilgrim" }

---@param x number
---@param y number
---@param face number
---@return table
local function stall_stop(x, y, face)
  return { x, y, wait = 4, play = "browse", face = face, chance = 0.3 }
end

local routes = {
  {
    name = "stalls",
    kind = "civilian",
    loop = true,
    points = {
      stall_stop(19, 23, 90),
      stall_stop(25.5, 23, 90),
      { 32, 23 },
      stall_stop(38.5, 23, 90),
      stall_stop(45, 23, 90),
      { 49, 21, errand = "delivery", chance = 0.35 },
      { 49.5, 16 },
      { 49, 11 },
      stall_stop(45, 9, -90),
      stall_stop(38.5, 9, -90),
      { 32, 9 },
      stall_stop(25.5, 9, -90),
      stall_stop(19, 9, -90),
      { 15, 11 },
      { 14.5, 16 },
      { 15, 21 },
    },
  },
  {
    name = "fountain",
    kind = "civilian",
    loop = true,
    points = {
      { 36.5, 16 },
      { 35.2, 19.2, wait = 3, play = "wish", face = -135, chance = 0.25 },
      { 32, 20.5 },
      { 28.8, 19.2 },
      { 27.5, 16 },
      { 28.8, 12.8, wait = 5, play = "rest", face = 45, chance = 0.25 },
      { 32, 11.5 },
      { 35.2, 12.8 },
    },
  },
  {
    name = "west street",
    kind = "civilian",
    points = {
      { 27.5, 16 },
      { 21, 16, wait = 3, play = "chat", chance = 0.15 },
      { 10, 16 },
      { 3, 16 },
      { 1.5, 18 },
      { 1.5, 29 },
      { 3, 30.5 },
      { 12, 30.5 },
      { 13.5, 29 },
      { 13.7, 25 },
      { 16.5, 22.2 },
    },
  },
  {
    name = "east street",
    kind = "civilian",
    points = {
      { 36.5, 16 },
      { 43, 16, wait = 3, play = "chat", chance = 0.15 },
      { 54, 16 },
      { 59, 15.2, wait = 2, play = "knock", face = -90, chance = 0.5 },
    },
  },
  { kind = "civilian", points = { { 32, 20.5 }, { 32, 23 } } },
  { kind = "civilian", points = { { 32, 11.5 }, { 32, 9 } } },
  {
    name = "beat",
    kind = "protector",
    loop = true,
    points = {
      { 17.5, 20.5 },
      { 24, 21.5 },
      { 40, 21.5 },
      { 46.5, 20.5, wait = 3, play = "watch", face = -160 },
      { 46.5, 11.5 },
      { 40, 10.5 },
      { 24, 10.5 },
      { 17.5, 11.5, wait = 3, play = "watch", face = 20 },
    },
  },
}

local spawns = {
  { npc = "watchman", name = "north_watch", at = { 24, 21.5 }, route = "beat" },
  { npc = "watchman", name = "south_watch", at = { 40, 10.5 }, facing = 180, route = "beat" },
  { npc = "watchman", name = "gate_watch", at = { 53, 17.3 }, facing = 180, route = false },
  { npc = "infiltrator", name = "infiltrator", at = { 27.5, 16.5 }, facing = 90 },
}

-- The crowd starts spread along the first four routes, half of it walking each way.
local legs = {}
for route = 1, 4 do
  local points = routes[route].points
  for index = 2, route <= 2 and #points or 4 do
    legs[#legs + 1] = { ai.vector(points[index - 1]), ai.vector(points[index]) }
  end
end
for index = 1, CROWD do
  local place = (index - 0.5) / CROWD * #legs
  local from, to = table.unpack(legs[math.floor(place) + 1])
  spawns[#spawns + 1] = {
    npc = LOOKS[index % #LOOKS + 1],
    at = from + (to - from) * (place % 1),
    facing = (to - from):angle() + index % 2 * 180,
  }
end

return {
  size = { 64, 32 },
  walls = scenery.join {
    scenery.block(3, 18, 12, 29),
    scenery.block(3, 3, 12, 14),
    scenery.block(15, 27.5, 49, 32),
    scenery.block(15, 0, 49, 4.5),
    scenery.block(52, 3, 61, 14),
    scenery.block(52, 18, 61, 22.4),
    scenery.block(52, 24.6, 61, 29),
    { { from = { 59.5, 22.4 }, to = { 61, 24.6 } } },
    scenery.fountain(32, 16),
    scenery.stall(19, 25.3, -1, "#c9544a"),
    scenery.stall(25.5, 25.3, -1, "#3f8f86"),
    scenery.stall(38.5, 25.3, -1, "#d49a3a"),
    scenery.stall(45, 25.3, -1, "#5677b8"),
    scenery.stall(19, 6.7, 1, "#5677b8"),
    scenery.stall(25.5, 6.7, 1, "#d49a3a"),
    scenery.stall(38.5, 6.7, 1, "#c9544a"),
    scenery.stall(45, 6.7, 1, "#3f8f86"),
    scenery.tree(22.5, 19),
    scenery.tree(22.5, 13),
    scenery.tree(41.5, 19),
    scenery.tree(41.5, 13),
  },
  props = {
    { prefab = "crate", at = { 31.2, 26.7 }, angle = 6 },
    { prefab = "crate", at = { 32.7, 26.6 }, angle = -12 },
    { prefab = "crate", at = { 32, 5.4 }, angle = 15 },
  },
  routes = routes,
  markers = { cellar = { 58.3, 23.8 } },
  volumes = { { name = "alley", from = { 52, 22.4 }, to = { 59.5, 24.6 }, visibility = 0.4 } },
  spawns = spawns,
}
