-- The agents' last decisions, as a failed spec prints them.

local decisions = {}

local MOST_AGENTS, MOST_DECISIONS = 6, 8

---@type table<Scenario, integer> those that the running spec has used, with their order
local used, count = {}, 0

---@param scenario Scenario
function decisions.watch(scenario)
  count = count + 1
  used[scenario] = used[scenario] or count
end

function decisions.forget()
  used = {}
end

---@param item { file?: string, line?: integer }
---@return string
local function place(item)
  return item.file and ("  (%s:%d)"):format(item.file, item.line or 0) or ""
end

---@param lines string[]
---@param agent table
---@param log table[]
local function add_agent(lines, agent, log)
  lines[#lines + 1] = ("  %s (%s), %s, at %.1f, %.1f"):format(
    agent.name or agent.id,
    agent.npc,
    agent.state,
    agent.position.x,
    agent.position.y
  )
  local told = {} -- a reason that has not changed is given once
  for index = math.max(1, #log - MOST_DECISIONS + 1), #log do
    local decision = log[index]
    lines[#lines + 1] = ("    %6.2f %-9s %s%s%s"):format(
      decision.time,
      decision.subsystem,
      decision.text,
      decision.count and (", %d times"):format(decision.count) or "",
      place(decision)
    )
    for _, passed in ipairs(decision.passed or {}) do
      local branch = passed.node .. place(passed)
      if told[branch] ~= passed.why then
        lines[#lines + 1] = ("%23snot %s: %s%s"):format("", passed.node, passed.why, place(passed))
      end
      told[branch] = passed.why
    end
  end
end

---Those that the spec has named come first, and then any with a name.
---@param lines string[]
---@param scenario Scenario
local function add_world(lines, scenario)
  local world, named = scenario.world, scenario.named
  local agents = world:agents()
  local function rank(agent)
    return (named[agent.id] or named[agent.name]) and 1 or agent.name and 2 or 3
  end
  table.sort(agents, function(a, b)
    return rank(a) < rank(b) or rank(a) == rank(b) and a.id < b.id
  end)
  if not agents[1] then return end
  lines[#lines + 1] = ("The last decisions, at %.2f s:"):format(scenario:now())
  for index = 1, math.min(#agents, MOST_AGENTS) do
    add_agent(lines, agents[index], world:inspect(agents[index].id).decisions)
  end
  if #agents > MOST_AGENTS then
    lines[#lines + 1] = ("  and %d more"):format(#agents - MOST_AGENTS)
  end
end

---@return string text empty if the spec has used no world
function decisions.report()
  local scenarios, lines = {}, {}
  for scenario in pairs(used) do
    scenarios[#scenarios + 1] = scenario
  end
  table.sort(scenarios, function(a, b)
    return used[a] < used[b]
  end)
  for _, scenario in ipairs(scenarios) do
    pcall(add_world, lines, scenario) -- the spec may have closed it
  end
  return lines[1] and "\n\n" .. table.concat(lines, "\n") or ""
end

return decisions
