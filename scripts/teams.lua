-- Who is on which team, and who is hostile to whom.

local native = require "scripts.native"
local text = require "scripts.text"

local teams = {}

teams.numbers = { civilian = 1, enemy = 2, protector = 3 }

---Masks of teams, as the kernel's queries take them.
teams.LIVING, teams.DEAD = (1 << 31) - 1, 1 << 31

local HOSTILE = { 1 << 2, 1 << 1 | 1 << 3, 1 << 2 }

---Tells a new kernel.
function teams.apply()
  for team, mask in ipairs(HOSTILE) do
    native.set_hostile(team, mask)
  end
end

---@param side any an agent, a team's number or a kind's name
---@return integer
function teams.number(side)
  local team = native.kind_of(side) == "agent" and side.team or teams.numbers[side] or side
  if not HOSTILE[team] then
    text.fail("%s is not an agent or a team%s", text.show(side), text.hint(side, teams.numbers))
  end
  return team
end

---@param options { team: any, hostile_to: any }
---@return integer mask the living teams that pass both filters
function teams.filter(options)
  local mask = options.team == nil and teams.LIVING or 1 << teams.number(options.team)
  return options.hostile_to == nil and mask or mask & HOSTILE[teams.number(options.hostile_to)]
end

return teams
