-- Running away. A refuge is a place some way off that has a way on from it, so that nobody runs
-- into a dead end while there is anywhere else to go.

local TURNS = { 0, 25, -25, 50, -50, 75, -75, 100, -100, 125, -125, 150, -150, 180 }
local ONWARD = { 30, 16 } -- metres beyond a refuge that a way on must reach; less in a small level
local BACKTRACK, APART = 3, 1.8 -- that far back along the way in, the way on must be this far off
local CLOSEST = 2 -- metres from the danger that no flight passes within

---@param points Vector[]
---@param place Vector
---@return number
local function nearest_approach(points, place)
  local least, px, py = math.huge, place.x, place.y
  for index = 2, #points do
    local x, y = points[index - 1].x, points[index - 1].y
    local dx, dy = points[index].x - x, points[index].y - y
    local along =
      math.max(0, math.min(1, ((px - x) * dx + (py - y) * dy) / (dx * dx + dy * dy + 1e-9)))
    least = math.min(least, (x + along * dx - px) ^ 2 + (y + along * dy - py) ^ 2)
  end
  return math.sqrt(least)
end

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

---Whether some far place can be reached from the end of a path without going back along it.
---@param agent Agent
---@param path Path
---@return boolean
local function has_way_on(agent, path)
  local refuge, behind = path.points[#path.points], back_along(path.points, BACKTRACK)
  local heading, further = (refuge - behind):normalized(), back_along(path.points, 2 * BACKTRACK)
  local body, any = { npc = agent.npc }, false
  for _, distance in ipairs(ONWARD) do
    for _, turn in ipairs(TURNS) do
      local onward = ai.find_path(refuge, refuge + heading:rotated(turn) * distance, body)
      local points = onward and onward.points
      if
        points
        and math.min(nearest_approach(points, behind), nearest_approach(points, further)) > APART
      then
        return true
      end
      any = any or onward ~= nil
    end
    if any then break end
  end
  return false
end

---The first place, from straight away outwards, that has a way on and is reached without nearing
---the danger. Failing that, one that is reached past the danger; failing that, the furthest off.
---@param agent Agent
---@param danger Vector
---@param distance number
---@return Vector?
local function find_refuge(agent, danger, distance)
  local here, gap = agent.position, agent:distance_to(danger)
  local away = gap > 0.1 and (here - danger):normalized() or ai.vector(1, 0):rotated(agent.facing)
  local risky, widest, cornered, furthest = nil, math.min(CLOSEST, gap * 0.9), nil, gap + 1
  for _, share in ipairs { 1, 0.55, 0.3, 0.15 } do
    if share < 0.5 and (risky or cornered) then break end
    for _, turn in ipairs(TURNS) do
      local path = ai.find_path(agent, here + away:rotated(turn) * distance * share)
      local margin = path and path.length < 3 * distance and nearest_approach(path.points, danger)
        or -1
      local refuge = path and path.points[#path.points]
      if path and refuge and share > 0.5 and margin >= widest and has_way_on(agent, path) then
        if margin >= gap * 0.8 and refuge:distance(danger) > gap then return refuge end
        risky, widest = refuge, margin
      elseif refuge and margin >= gap * 0.8 and refuge:distance(danger) > furthest then
        cornered, furthest = refuge, refuge:distance(danger)
      end
    end
  end
  return risky or cornered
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
      run.danger, run.next_choice = danger, ai.now() + run.rethink
      run.refuge = find_refuge(agent, danger, run.distance)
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
