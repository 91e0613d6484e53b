-- Chests, and what lies on the floor.

local effects = require "effects"
local items = require "items"
local rules = require "rules"
local tiles = require "tiles"

local loot = {}

local SCATTER_SECONDS, MAGNET, GRASP, CHEST_REACH, PULL = 0.45, 3, 0.6, 1.4, 14
local LARGE = 5 -- diamonds in one stone

---@param run DungeonRun
---@param at Vector
---@param fields table
local function drop(run, at, fields)
  fields.at, fields.time = at, ai.now()
  fields.velocity = ai.vector(2 + 4 * ai.random(), 0):rotated(360 * ai.random())
  table.insert(run.drops, fields)
end

---@param run DungeonRun
---@param at Vector
---@param amount integer
function loot.scatter(run, at, amount)
  while amount > 0 do
    local worth = amount > LARGE and LARGE or 1
    drop(run, at, { kind = "diamond", amount = worth })
    amount = amount - worth
  end
end

---@param run DungeonRun
---@param chest { at: Vector, open?: boolean }
local function open(run, chest)
  chest.open = true
  loot.scatter(run, chest.at, ai.random(table.unpack(rules.chest_diamonds)))
  for _ = 1, ai.random(table.unpack(rules.chest_potions)) do
    drop(run, chest.at, { kind = "potion" })
  end
  local item = ai.random() < rules.item_chance and items.pick(run)
  if item then drop(run, chest.at, { kind = "item", item = item.id }) end
  effects.add(run, "ring", chest.at, { color = 0xffd36b, reach = 2.5 })
  effects.sound "used"
end

---@param run DungeonRun
---@param found Drop
function loot.take(run, found)
  if found.kind == "diamond" then run.diamonds = run.diamonds + found.amount end
  if found.kind == "potion" then run.potions = run.potions + 1 end
  if items.by_id[found.item] then items.give(run, items.by_id[found.item]) end
  effects.sound(found.kind == "item" and "reward" or "pickup")
end

---It skids, and then flies to a hero who is near, or who has cleared the room.
---@param run DungeonRun
---@param lying Drop
---@param dt number
---@return boolean stays
local function move(run, lying, dt)
  local age, way = ai.now() - lying.time, run.hero.position - lying.at
  if age < SCATTER_SECONDS * (lying.kind == "diamond" and 1 or 2) then
    local to = lying.at + lying.velocity * (dt * math.max(0, 1 - age / SCATTER_SECONDS))
    if tiles.room_at(run.map, to) then lying.at = to end
  elseif way:length() < GRASP then
    loot.take(run, lying)
    return false
  elseif way:length() < MAGNET or not run.fight then
    lying.at = lying.at + way:normalized() * (PULL * dt)
  end
  return true
end

---@param run DungeonRun
---@param dt number
function loot.update(run, dt)
  for _, chest in ipairs(run.chests) do
    if not chest.open and run.hero:distance_to(chest.at) < CHEST_REACH then open(run, chest) end
  end
  effects.sift(run.drops, function(lying)
    return move(run, lying, dt)
  end)
end

return loot
