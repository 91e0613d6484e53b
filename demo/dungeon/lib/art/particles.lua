-- Draws the effects. A particle's way comes from its effect's time and place, not from ai.random.

local dice = require "dice"
local effects = require "effects"
local sprites = require "art.sprites"

local particles = {}

---@param shapes SceneShape[]
---@param effect Effect
---@param count integer
---@param reach number
---@param size number
---@param alpha number
local function scatter(shapes, effect, count, reach, size, alpha)
  local seed = math.floor(effect.time * 600 + effect.at.x * 97) * 64
  for index = 1, count do
    local way = ai.vector(0.25 + 0.75 * dice.hash(seed + index), 0)
      :rotated(360 * dice.hash(seed - index))
    local at = effect.at + way * reach
    shapes[#shapes + 1] =
      { "box", at = at, to = at + { size, size }, color = effect.color, alpha = alpha }
  end
end

---Each gets how much of its time has passed, and the same eased out.
---@type table<string, fun(shapes: SceneShape[], effect: Effect, part: number, eased: number)>
local KINDS = {}

function KINDS.swing(shapes, effect, part, eased)
  local sweep = effect.sweep * (0.4 + 0.6 * eased)
  local facing = effect.facing - effect.turn * (effect.sweep - sweep) / 2
  for _, width in ipairs { effect.reach * 0.55, effect.reach * 0.25, 0.1 } do
    shapes[#shapes + 1] = {
      "arc",
      at = effect.at,
      radius = effect.reach - width / 2,
      width = width,
      facing = facing,
      sweep = sweep,
      color = effect.friendly and 0xe8f4ff or 0xff7a5e,
      alpha = (1 - part) * (width > 0.1 and 0.35 or 1),
    }
  end
end

function KINDS.sparks(shapes, effect, part, eased)
  scatter(shapes, effect, effect.count, 0.17 * effect.count * eased, 0.13, 1.5 - 1.5 * part)
end

function KINDS.burst(shapes, effect, part, eased)
  shapes[#shapes + 1] = {
    "glow",
    at = effect.at,
    radius = effect.size * (2 + 4 * eased),
    color = 0xffffff,
    alpha = 0.7 - 2 * part,
  }
  scatter(shapes, effect, 22, effect.size * 5 * eased, 0.24 * (1 - part / 2), 2 - 2 * part)
end

function KINDS.stain(shapes, effect, part)
  scatter(shapes, effect, 6, effect.size * 1.6, 0.25, math.min(0.35, 2 - 2 * part))
end

function KINDS.number(shapes, effect, part, eased)
  shapes[#shapes + 1] = {
    "text",
    at = effect.at + { 0, 1.2 + eased },
    text = ("%.0f"):format(effect.amount),
    style = "title",
    color = effect.color,
    alpha = 3 - 3 * part,
  }
end

function KINDS.ghost(shapes, effect, part)
  shapes[#shapes + 1] =
    sprites.at("hero", effect.at + { 0, 0.45 }, { color = 0x6cb6ff, alpha = 0.16 * (1 - part) })
end

function KINDS.ring(shapes, effect, part, eased)
  shapes[#shapes + 1] = {
    "arc",
    at = effect.at,
    radius = effect.reach * eased,
    width = 0.2,
    color = effect.color,
    alpha = 1 - part,
  }
end

local UNDERFOOT = { stain = true, ghost = true }

---@param shapes SceneShape[]
---@param run DungeonRun
---@param underfoot? true those that lie under the figures, in place of those over them
function particles.add(shapes, run, underfoot)
  for _, effect in ipairs(run.effects) do
    if KINDS[effect.kind] and UNDERFOOT[effect.kind] == underfoot then
      local part = math.min((ai.now() - effect.time) / effects.SECONDS[effect.kind], 1)
      KINDS[effect.kind](shapes, effect, part, 1 - (1 - part) ^ 3)
    end
  end
end

return particles
