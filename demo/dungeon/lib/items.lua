-- What items and upgrades add up to.

local rules = require "rules"

local items = {}

---@type table<string, Item>
items.by_id = {}
for _, item in ipairs(rules.items) do
  items.by_id[item.id] = item
end

-- What has been taken out of the rules gives nothing.
local NOTHING = {
  __index = function()
    return 0
  end,
}

---@param run DungeonRun
---@return Stats
function items.stats(run)
  local held, bought = setmetatable({}, NOTHING), setmetatable({}, NOTHING)
  for _, item in ipairs(rules.items) do
    held[item.id] = (run.items[item.id] or 0) * item.gain
  end
  for _, upgrade in ipairs(rules.upgrades) do
    bought[upgrade.id] = (run.levels[upgrade.id] or 0) * upgrade.gain
  end
  return {
    health = rules.hero.health + bought.health + held.health,
    speed = rules.hero.speed * (1 + held.speed),
    damage = bought.damage + held.damage,
    range = 1 + bought.range / 100,
    reach = 1 + held.reach,
    swings = 1 + held.double,
    arrows = math.min(1 + bought.arrows + held.multishot, rules.hero.most_arrows),
    bounces = held.ricochet,
    pierce = held.pierce > 0,
  }
end

---@param run DungeonRun
---@param item Item
---@return boolean
function items.is_of_use(run, item)
  if item.id == "multishot" then return items.stats(run).arrows < rules.hero.most_arrows end
  return (run.items[item.id] or 0) < item.most
end

---@param run DungeonRun
---@param item Item
---@return boolean given false if another would add nothing
function items.give(run, item)
  if not items.is_of_use(run, item) then return false end
  local before = items.stats(run).health
  run.items[item.id] = (run.items[item.id] or 0) + 1
  run.hero.health = run.hero.health + items.stats(run).health - before
  run.banner = { title = item.label, text = item.text, time = ai.now() }
  return true
end

---@param run DungeonRun
function items.clear(run)
  run.items = {}
  run.hero.health = math.min(run.hero.health, items.stats(run).health)
end

---@param run DungeonRun
---@return Item?
function items.pick(run)
  local useful = {}
  for _, item in ipairs(rules.items) do
    if items.is_of_use(run, item) then useful[#useful + 1] = item end
  end
  return useful[1] and useful[ai.random(#useful)]
end

return items
