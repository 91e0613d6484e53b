---The arena, with someone in the middle of it.
---@param npc string
---@return table
return function(npc)
  local props = {}
  for index, at in ipairs { { 9, 6 }, { 25, 6 }, { 9, 16 }, { 25, 16 } } do
    props[index] = { prefab = "pillar", at = at, angle = 45 }
  end
  return {
    size = { 34, 22 },
    props = props,
    spawns = { { npc = npc, name = "player", at = { 17, 11 } } },
  }
end
