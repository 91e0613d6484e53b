-- Sparks, numbers and the like are state, so that a rewind shows them too. lib/art/ draws them.

local effects = {}

---@type table<string, number>
effects.SECONDS =
  { swing = 0.16, sparks = 0.35, number = 0.8, burst = 0.7, stain = 20, ghost = 0.25, ring = 0.45 }

---Keeps those of a list for which `stays` is true. It may add to the list.
---@generic T
---@param list T[]
---@param stays fun(item: T): any
function effects.sift(list, stays)
  local kept, index = 0, 1
  while list[index] do
    if stays(list[index]) then
      kept = kept + 1
      list[kept] = list[index]
    end
    index = index + 1
  end
  for spare = #list, kept + 1, -1 do
    list[spare] = nil
  end
end

---@param run DungeonRun
---@param kind string
---@param at Vector
---@param fields table
function effects.add(run, kind, at, fields)
  fields.kind, fields.at, fields.time = kind, at, ai.now()
  table.insert(run.effects, fields)
end

---@param run DungeonRun
---@param seconds number
function effects.shake(run, seconds)
  run.shaken = math.max(run.shaken or 0, ai.now() + seconds)
end

---@param name string
function effects.sound(name)
  ai.emit("sound", { sound = name })
end

---@param run DungeonRun
function effects.update(run)
  local now = ai.now()
  effects.sift(run.effects, function(effect)
    return now - effect.time < (effects.SECONDS[effect.kind] or 0)
  end)
end

return effects
