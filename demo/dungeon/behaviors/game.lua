-- The hooks that drive the game. Those on one event run in the order of their names.

local arms = require "arms"
local effects = require "effects"
local loot = require "loot"
local picture = require "art.picture"
local profile = require "profile"
local rules = require "rules"
local runs = require "runs"
local screens = require "screens"

local RETRY_SECONDS = 3

for length = 1, rules.cell[1] do
  local size = { length * rules.tile, rules.tile }
  ai.prefab("wall_" .. length) { size = size, height = 3, cover = {} }
end
ai.prefab "gate" { extends = "wall_1", solid = false }

ai.patch("hook", "resolve_attacks", { run = arms.announce })

ai.hook "open" {
  on = "start",
  run = function()
    ai.memory.unpaid = {}
    screens.go "title"
    ai.emit("overlay", { overlay = "cones", on = false })
    ai.after(RETRY_SECONDS, "dungeon.retry", {})
  end,
}

-- A locked profile may come free, and another window may change it. No fight is held up for it.
ai.hook "retry" {
  on = "dungeon.retry",
  run = function()
    ai.after(RETRY_SECONDS, "dungeon.retry", {})
    if ai.memory.screen ~= "run" then profile.refresh() end
  end,
}

ai.hook "menus" {
  on = "input",
  run = function(event)
    if event.input == "key_escape" and event.value then screens.escape() end
    if event.input == "choice" and type(event.value) == "table" then screens.choose(event.value) end
  end,
}

ai.hook "advance" {
  on = "tick",
  run = function(event)
    if ai.memory.run then runs.update(ai.memory.run, event.dt) end
  end,
}

-- It changes nothing, so a run is the same without it.
ai.hook "draw" {
  on = "tick",
  run = function()
    if ai.host.show then ai.host.show(picture()) end
  end,
}

ai.hook "bleed" {
  on = "hurt",
  run = function(event)
    local run = ai.memory.run
    if not run or event.amount <= 0 then return end
    local own = event.agent == run.hero
    effects.add(run, "sparks", event.position, { color = own and 0xff5a4a or 0xfff1c9, count = 7 })
    effects.add(
      run,
      "number",
      event.position,
      { amount = event.amount, color = own and 0xff6b5e or 0xffffff }
    )
    if own then effects.shake(run, 0.22) end
  end,
}

ai.hook "bury" {
  on = "died",
  run = function(event)
    local run, agent = ai.memory.run, event.agent
    if not (run and agent.valid) then return end
    local fields = { color = agent.memory.blood or 0xc23b3b, size = agent.radius }
    effects.add(run, "burst", event.position, fields)
    effects.add(run, "stain", event.position, { color = fields.color, size = fields.size })
    effects.shake(run, agent.radius / 4)
    if agent == run.hero then return end
    loot.scatter(run, event.position, agent.memory.diamonds or 0)
    ai.remove(agent)
  end,
}
