-- Running away. A refuge is a place some way off that has a way on from it, so that nobody runs
-- into a dead end while there is anywhere else to go.

local DIRECTIONS = 14
local ONWARD = { 30, 16 } -- metres beyond a refuge that a way on must reach; less in a small level
local BACKTRACK, APART = 3, 1.8 -- that far back along the way in, the way on must be this far off
local CLOSEST = 2 -- metres from the danger that no flight passes within
local SNAP = 1.9

---@param points Vector[]
---@param metres number back from the end
---@return Vector
local function back_along(points, metres)
  for index = #points, 2, -1 do
    local back = points[index - 1] - points[index]
    if back:length() >= metres then return points[index] + back:normalized() * metres end
    metres = metres - back:length()
  end
  return points[1]
end

---Whether some far place can be reached from a refuge without going back the way it was entered.
---@param agent Agent
---@param refuge Vector
---@return boolean
local function has_way_on(agent, refuge)
  local path = ai.find_path(agent, refuge)
  if not path then return false end
  local behind = { back_along(path.points, BACKTRACK), back_along(path.points, 2 * BACKTRACK) }
  for _, distance in ipairs(ONWARD) do
    local query = {
      agent = agent,
      from = refuge,
      ring = { radius = distance, count = DIRECTIONS, start = (refuge - behind[1]):angle() },
      snap = SNAP,
      tests = {
        { test = "passing", to = behind, min = APART },
        { test = "distance", to = behind[1], weight = 1 },
      },
    }
    if ai.query(query) then return true end
    query.tests = nil
    if ai.query(query) then break end
  end
  return false
end

---The place most directly away that has a way on and is reached without nearing the danger. Failing
---that, one that is reached past the danger; failing that, the furthest off.
---@param agent Agent
---@param danger Vector
---@param distance number
---@return Vector? refuge
---@return true? busy
local function find_refuge(agent, danger, distance)
  local here, gap = agent.position, agent:distance_to(danger)
  local away = gap > 0.1 and (here - danger):angle() or agent.facing
  local short = { test = "path", max = 3 * distance }
  local safe = { test = "passing", to = danger, min = gap * 0.8 }
  local further = { test = "distance", to = danger, min = gap + 1, weight = 1 }
  local query = {
    agent = agent,
    ring = { radius = distance, inner = 0.55 * distance, count = DIRECTIONS, start = away },
    snap = SNAP,
    limit = 2 * DIRECTIONS,
    wait = true,
  }
  local risky = { test = "passing", to = danger, min = math.min(CLOSEST, gap * 0.9), weight = 1 }
  local tried = {}
  for _, tests in ipairs { { short, safe, further }, { short, risky } } do
    query.tests = tests
    local _, places = ai.query(query)
    if type(places) == "string" then return nil, true end
    for _, place in ipairs(places) do
      local key = tostring(place.position)
      if not tried[key] and has_way_on(agent, place.position) then return place.position end
      tried[key] = true
    end
    query.wait = false
  end
  query.ring.inner, query.ring.rings = 0.15 * distance, 4
  query.tests, query.limit = { short, safe, further }, 1
  local cornered = ai.query(query)
  return cornered and cornered.position
end

-- It picks a new refuge on arriving, or when the danger has moved. With none, it cowers.
ai.action "flee" {
  params = { distance = 14, within = 1.5, speed = false, rethink = 1 },
  update = function(agent, run)
    local target, noise = agent.target, agent.noise
    local source = target and (target.visible or not noise or target.time >= noise.time) and target
      or noise
    local danger = source and source.position or run.danger or agent.position
    local running = run.refuge and agent:move_to(run.refuge, run) == "running"
    if running and run.danger:distance(danger) < 5 then return "running" end
    if ai.now() >= (run.next_choice or 0) then
      local refuge, busy = find_refuge(agent, danger, run.distance)
      if busy then return agent:wake(0.03) end
      run.refuge, run.danger, run.next_choice = refuge, danger, ai.now() + run.rethink
      running = run.refuge and agent:move_to(run.refuge, run) == "running"
    end
    if not running then agent:stop() end
    agent.stance = run.refuge and "standing" or "crouching"
    agent:look_at(not running and danger + { 0, 0, 1.5 } or nil)
  end,
  exit = function(agent)
    agent.stance = "standing"
  end,
}
