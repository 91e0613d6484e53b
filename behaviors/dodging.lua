-- Getting away from a grenade. It is for those whose memory has `grenade = false`.

local AT_FEET = 2 -- metres within which it is noticed without being seen

ai.hook "notice_grenade" {
  on = "launched",
  run = function(event)
    local weapon = type(event.weapon) == "string" and ai.definition("weapon", event.weapon)
    if not (weapon and weapon.kind == "blast" and weapon.damage > 0) then return end
    for _, agent in ipairs(ai.near(event.to, weapon.range + 1)) do
      if
        agent.memory.grenade ~= nil
        and (
          agent == event.agent
          or agent:distance_to(event.to) < AT_FEET
          or agent:can_see(event.from)
          or agent:can_see(event.to + { 0, 0, 1 })
        )
      then
        local lands = ai.now() + event.seconds
        agent.memory.grenade = {
          thrower = event.agent,
          at = event.to,
          radius = weapon.radius,
          lands = lands,
          ends = lands + weapon.fuse + 0.1,
        }
      end
    end
  end,
}

---@param agent Agent
---@return boolean
local function must_dodge(agent)
  local grenade = agent.memory.grenade
  return grenade
    and ai.now() >= grenade.lands - 0.2
    and ai.now() < grenade.ends
    and agent:distance_to(grenade.at) < grenade.radius + 0.5
end

ai.behavior "dodge" { ai.bt.when(must_dodge, ai.act.dodge {}, { abort = "lower" }) }

-- It stays away until the grenade has gone off.
ai.action "dodge" {
  params = { speed = 5 },
  enter = function(agent, run)
    local grenade = agent.memory.grenade
    local place = grenade
      and ai.query {
        agent = agent,
        ring = { around = grenade.at, radius = grenade.radius + 1, inner = grenade.radius - 1 },
        tests = {
          { test = "distance", to = grenade.at, weight = 1.5 },
          { test = "sight", to = grenade.at + { 0, 0, 0.3 }, weight = -3 },
          { test = "path", weight = -1 },
        },
      }
    run.place, run.ends = place and place.position, grenade and grenade.ends
    if grenade and grenade.thrower ~= agent then agent:say "grenade" end
  end,
  update = function(agent, run)
    if not run.place then return "failure" end
    if ai.now() >= run.ends then return "success" end
    agent:move_to(run.place, run)
  end,
}
