-- Entering a room, and the fight in it.

local dice = require "dice"
local effects = require "effects"
local rules = require "rules"
local tiles = require "tiles"

local rooms = {}

local INSIDE = rules.tile / 2 + 0.9 -- from a door's middle, at which its gate can shut
local ELBOW_ROOM = 5 -- metres from the hero to a new monster

---@param run DungeonRun
---@param locked boolean
local function set_gates(run, locked)
  for _, door in ipairs(tiles.doors(run.map, run.room)) do
    door.gate.solid = locked
  end
  effects.sound(locked and "broken" or "reward")
end

---Has monsters arrive, after a warning, as far from the hero as the room allows.
---@param run DungeonRun
---@param npcs string[]
function rooms.summon(run, npcs)
  local spots = dice.shuffle(tiles.spots(run.map, run.room), ai.random)
  table.sort(spots, function(first, second)
    return math.min(run.hero:distance_to(first), ELBOW_ROOM)
      > math.min(run.hero:distance_to(second), ELBOW_ROOM)
  end)
  for index = 1, run.fight and math.min(#npcs, #spots) or 0 do
    local due = ai.now() + rules.waves.warning + 0.08 * index
    table.insert(run.fight.arrivals, { npc = npcs[index], at = spots[index], due = due })
  end
end

---@param run DungeonRun
---@return string[] npcs
local function pick_wave(run)
  local waves, npcs = rules.waves, {}
  local points = waves.points
    + waves.a_cell * #run.map.rooms[run.room].cells
    + waves.a_room * run.cleared
  while true do
    local affordable = {}
    for _, monster in ipairs(rules.monsters) do
      if monster.points <= points and monster.after <= run.cleared then
        affordable[#affordable + 1] = monster
      end
    end
    if not affordable[1] then return npcs end
    local monster = affordable[ai.random(#affordable)]
    npcs[#npcs + 1], points = monster.npc, points - monster.points
  end
end

---@param run DungeonRun
---@param room Room
local function begin_fight(run, room)
  set_gates(run, true)
  if room.kind == "boss" then
    local arrival = { npc = "lich", at = tiles.heart(run.map, run.room), due = ai.now() + 1.5 }
    run.fight = { waves = 0, arrivals = { arrival } }
    run.banner = { title = "The Lich King", text = "The way out lies beneath him", time = ai.now() }
  else
    local long = #room.cells > 1 and run.cleared >= rules.waves.second_after
    run.fight = { waves = long and 2 or 1, arrivals = {} }
  end
end

---@param run DungeonRun
---@param room Room
local function end_fight(run, room)
  set_gates(run, false)
  run.fight, run.shots, room.cleared, run.cleared = nil, {}, true, run.cleared + 1
  local heart = tiles.heart(run.map, run.room)
  if room.kind == "boss" then
    run.exit = heart
    run.banner = { title = "The way is open", text = "Take the stairs", time = ai.now() }
  elseif ai.random() < rules.chest_chance then
    table.insert(run.chests, { at = heart })
    effects.add(run, "ring", heart, { color = 0xffd36b, reach = 2.5 })
  end
end

---@param run DungeonRun
---@param fight Fight
local function update_fight(run, fight)
  effects.sift(fight.arrivals, function(arrival)
    if ai.now() < arrival.due then return true end
    if not ai.definition("npc", arrival.npc) then return false end -- a reload has taken it away
    table.insert(run.foes, ai.spawn { npc = arrival.npc, at = arrival.at })
    effects.add(run, "ring", arrival.at, { color = 0xb07cff, reach = 1.4 })
    return false
  end)
  -- A pillar is no place to hide.
  for _, foe in ipairs(run.foes) do
    if not (foe.target and foe.target.visible) then foe:inform(run.hero) end
  end
  if fight.arrivals[1] or #run.foes > math.min(fight.waves, 1) then return end
  if fight.waves == 0 then return end_fight(run, run.map.rooms[run.room]) end
  fight.waves = fight.waves - 1
  rooms.summon(run, pick_wave(run))
end

---@param run DungeonRun
function rooms.update(run)
  effects.sift(run.foes, function(foe)
    return foe.valid and foe.alive
  end)
  if run.fight then return update_fight(run, run.fight) end
  run.room = tiles.room_at(run.map, run.hero.position) or run.room
  local room = run.map.rooms[run.room]
  room.seen = true
  if room.cleared or room.kind == "start" or room.kind == "vault" then return end
  for _, door in ipairs(tiles.doors(run.map, run.room)) do
    if run.hero:distance_to(tiles.middle(door)) < INSIDE then return end
  end
  begin_fight(run, room)
end

return rooms
