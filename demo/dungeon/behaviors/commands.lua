-- Commands for the console.

local items = require "items"
local profile = require "profile"
local rules = require "rules"

local MOST_DIAMONDS, PAGE = 1000000, 100

---@return DungeonRun
local function current_run()
  local run = ai.memory.run
  if not run or run.result then error("there is no run under way", 0) end
  return run
end

---@param word any
---@return integer
local function amount_of(word)
  local amount = type(word) == "number" and math.tointeger(word)
  if amount and amount >= -MOST_DIAMONDS and amount <= MOST_DIAMONDS then return amount end
  error("give a whole number from -1000000 to 1000000", 0)
end

---@generic T
---@param result T?
---@return T
local function stored(result)
  return result or error(ai.memory.problem, 0)
end

---The one whose id is the words, or else the only one whose name holds them.
---@generic T: Item|Upgrade
---@param list T[]
---@param words any[]
---@return T
local function find(list, words)
  local part, found, labels, all = table.concat(words, " "):lower(), nil, {}, {}
  for index, each in ipairs(list) do
    if each.id == part then return each end
    all[index] = each.label
    if each.label:lower():find(part, 1, true) then
      found, labels[#labels + 1] = each, each.label
    end
  end
  if #labels == 1 then return found end
  error("name one of: " .. table.concat(labels[1] and labels or all, ", "), 0)
end

---@return string
local function describe_profile()
  local parts = { ai.memory.profile.diamonds .. " diamonds" }
  for _, upgrade in ipairs(rules.upgrades) do
    parts[#parts + 1] = ("%s %d/%d"):format(upgrade.id, profile.level(upgrade), upgrade.levels)
  end
  return table.concat(parts, ", ")
end

ai.command "diamonds" {
  help = "N: adds diamonds to the run",
  run = function(words)
    local run = current_run()
    run.diamonds = math.max(0, run.diamonds + amount_of(words[1]))
    return run.diamonds .. " diamonds in this run"
  end,
}

ai.command "bank" {
  help = "N: adds diamonds to the profile",
  run = function(words)
    stored(profile.add(amount_of(words[1])))
    return describe_profile()
  end,
}

ai.command "buy" {
  help = "UPGRADE: buys its next level, for the next run",
  run = function(words)
    local bought, reason = profile.buy(find(rules.upgrades, words))
    return bought and describe_profile() or error(reason, 0)
  end,
}

ai.command "profile" {
  help = "Shows the profile",
  run = function()
    stored(profile.read())
    return describe_profile()
  end,
}

ai.command "reset_profile" {
  help = "Takes away all diamonds and upgrades; the history stays",
  run = function()
    stored(profile.reset())
    return describe_profile()
  end,
}

ai.command "items" {
  help = "Lists the items, and how many of each the hero has",
  run = function()
    local held, lines = ai.memory.run and ai.memory.run.items or {}, {}
    for index, item in ipairs(rules.items) do
      lines[index] = ("%d  %-13s %s"):format(held[item.id] or 0, item.label, item.text)
    end
    return table.concat(lines, "\n")
  end,
}

ai.command "give" {
  help = "PART OF A NAME: gives that item",
  run = function(words)
    local item = find(rules.items, words)
    if not items.give(current_run(), item) then
      error("another " .. item.label .. " would add nothing", 0)
    end
    return item.label .. ": " .. item.text
  end,
}

ai.command "clear_items" {
  help = "Takes away the hero's items",
  run = function()
    items.clear(current_run())
    return "no items"
  end,
}

ai.command "history" {
  help = "[PAGE]: lists past runs, the newest first and 100 to a page",
  run = function(words)
    local page, lines = math.max(amount_of(words[1] or 1), 1), {}
    for index, run in ipairs(stored(profile.history(PAGE, (page - 1) * PAGE))) do
      lines[index] = ("%s  %s  %s  %s rooms  %s s  %s diamonds"):format(
        run.id,
        run.time,
        run.won == 1 and "won" or "lost",
        run.rooms,
        run.seconds,
        run.diamonds
      )
    end
    return lines[1] and table.concat(lines, "\n") or "no runs"
  end,
}

for name, cheat in pairs {
  god = { "god_mode", "nothing hurts the hero" },
  super = { "super_damage", "the hero hits 100 times as hard" },
} do
  local key, label = cheat[1], cheat[1]:gsub("_", " ")
  ai.command(name) {
    help = ("Turns %s on or off: %s"):format(label, cheat[2]),
    run = function()
      ai.memory[key] = not ai.memory[key] or nil
      return label .. (ai.memory[key] and " is on" or " is off")
    end,
  }
end
