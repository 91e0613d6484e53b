-- The rule that turns what an agent senses into threat, and threat into a state. Every number is
-- its profile's.

local agents = require "scripts.agents"
local faults = require "scripts.faults"
local native = require "scripts.native"
local text = require "scripts.text"
local trace = require "scripts.trace"
local traits = require "scripts.traits"
local world = require "scripts.world"

local reaction = {}

local CALM, ALERTED, FIGHTING, FLEEING = 0, 1, 2, 3
local AROUSAL = {
  idle = CALM,
  patrol = CALM,
  alerted = ALERTED,
  combat = FIGHTING,
  taking_cover = FIGHTING,
  fleeing = FLEEING,
}

---It rises at once and falls slowly.
---@param record Record
---@param profile ProfileFields
---@param distance? number to the nearest hostile in sight
---@param heard? number the strength of the loudest noise
---@param hurt? boolean
local function update_threat(record, profile, distance, heard, hurt)
  local weights, sight = profile.threat, profile.senses.sight
  local seen = distance
      and weights.seen + weights.near * (distance < sight and 1 - distance / sight or 0)
    or 0
  local sensed = math.min(math.max(seen, weights.heard * (heard or 0)), 1)
  local stimulus = 1 - (1 - sensed) * (1 - (hurt and weights.hurt or 0))
  record.threat = math.max(stimulus, record.threat - weights.decay * world.dt, 0.0)
end

---@param record Record
---@param npc Npc
---@param remembers? boolean a hostile
---@param engaged any whether it sees a hostile or has just been hurt
---@return integer
local function wanted_arousal(record, npc, remembers, engaged)
  local threat, arousal, margin =
    record.threat, AROUSAL[record.state], npc.character.reaction.margin
  local alert, attack, flee = traits.thresholds(record, npc)
  if threat > 0 and flee and threat >= flee - (arousal == FLEEING and margin or 0) then
    return FLEEING
  end
  -- Cover hides the target by design, so it is sat out.
  local sheltering = record.state == "taking_cover"
    and remembers
    and world.now < (record.phase_ends or 0)
  if
    attack and (sheltering or engaged and threat >= attack - (arousal >= FIGHTING and margin or 0))
  then
    return FIGHTING
  end
  local uneasy = threat > 0 and threat >= (arousal > CALM and alert / 2 or alert)
  return (remembers or uneasy) and ALERTED or CALM
end

---Attack and cover take turns, in the ratio of aggressivity to caution.
---@param record Record
---@param rhythm ProfileFields.rhythm
---@param engaged any
---@return string
local function fighting_state(record, rhythm, engaged)
  if AROUSAL[record.state] == FIGHTING and world.now < (record.phase_ends or 0) then
    return record.state
  end
  if record.state == "combat" and not engaged then return "combat" end -- nothing to hide from
  local temper = traits.of(record)
  local both = temper.aggressivity + temper.caution
  local cover = rhythm.cycle * (both > 0 and temper.caution / both or 0.5)
  local shortest = math.min(rhythm.shortest, rhythm.cycle / 2)
  cover = math.max(shortest, math.min(cover, rhythm.cycle - shortest))
  local hides = record.state == "combat" and cover > 0
  local seconds = (hides and cover or rhythm.cycle - cover)
    * (1 + rhythm.jitter * (2 * native.random() - 1))
  record.phase_ends = world.now + math.max(seconds, shortest)
  return hides and "taking_cover" or "combat"
end

---@param record Record
---@param npc Npc
---@param remembers? boolean
---@param engaged any
---@return string? state nothing if it is calm
local function settle_on(record, npc, remembers, engaged)
  local rule, wanted = npc.character.reaction, wanted_arousal(record, npc, remembers, engaged)
  if wanted < AROUSAL[record.state] then
    record.calming = record.calming or world.now
    local delay = rule.calm + rule.calm_discipline * traits.of(record).discipline
    if world.now - record.calming < delay then
      wanted = AROUSAL[record.state]
    else
      record.calming = nil
    end
  else
    record.calming = nil
  end
  if wanted == FIGHTING then return fighting_state(record, npc.character.rhythm, engaged) end
  return wanted == FLEEING and "fleeing" or wanted == ALERTED and "alerted" or nil
end

---@param record Record
---@param npc Npc
function reaction.update(record, npc)
  local on_rounds, remembers, distance, heard, hurt =
    native.stimulus(record.agent, npc.hurt_seconds)
  local state = world.wary[record.compound] and "alerted" or on_rounds and "patrol" or "idle"
  if state == record.state and not (heard or record.threat > 0 or npc.react) then return end
  update_threat(record, npc.character, distance, heard, hurt)
  local own = npc.react and npc.react(record.agent)
  if record.ending then return end
  if own then
    state = own
  elseif heard or record.threat > 0 or AROUSAL[record.state] > CALM then
    state = settle_on(record, npc, remembers, distance or hurt) or state
  end
  if state == record.state then return end
  if not AROUSAL[state] then
    local message = "react must return a living agent's state or nothing, not " .. text.show(state)
    faults.blame(npc.entry, message .. text.hint(state, AROUSAL))
  end
  if world.settings.inspect then
    local why = own and "by its react rule" or string.format("at threat %.2f", record.threat)
    trace.note(record, "reaction", record.state .. " -> " .. state .. ", " .. why)
  end
  record.state = state
  if AROUSAL[state] > CALM then native.leave_stop(record.agent) end
  agents.configure(record)
end

return reaction
