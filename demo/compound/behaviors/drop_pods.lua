-- The first time that it comes to a fight, two more land on the pad.

local FALL_SECONDS = 4

ai.hook "drop_pods" {
  on = "compound.combat",
  once = true,
  run = function()
    for index, npc in ipairs { "shooter", "bomber" } do
      local at, seconds = ai.marker "landing_pad" + { 3 * index - 4.5, 0 }, FALL_SECONDS + index
      ai.emit("landing", { position = at, seconds = seconds })
      ai.after(seconds, "pod_landed", { npc = npc, position = at })
    end
  end,
}

ai.hook "open_pod" {
  on = "pod_landed",
  run = function(event)
    ai.spawn { npc = event.npc, at = event.position, facing = 180 }
  end,
}
