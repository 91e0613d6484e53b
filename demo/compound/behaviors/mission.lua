-- Take the plans from the headquarters, and bring them back to the camp.

local CHECK_SECONDS = 0.25

ai.hook "briefing" {
  on = "start",
  run = function()
    ai.emit("hint", {
      text = "Take the plans from the white desk with E. Shift sneaks; Q throws a stone.",
    })
  end,
}

ai.prefab "plans" {
  size = { 1.6, 0.9 },
  height = 0.8,
  color = "#f2ecd8",
  on_use = function(plans, agent)
    if plans.memory.carrier then return end
    plans.memory.carrier = agent
    ai.emit("message", { text = "You have the plans" })
    ai.emit("hint", { text = "Bring the plans back to the camp." })
    ai.emit "check_escape"
  end,
}

ai.hook "escape" {
  on = "check_escape",
  run = function()
    local carrier = ai.prop("plans").memory.carrier
    if not carrier.valid then return end
    local volume = ai.volumes(carrier.position)[1]
    if not volume or volume.name ~= "camp" then return ai.after(CHECK_SECONDS, "check_escape") end
    ai.emit("message", { text = string.format("You got away with the plans in %.0f s", ai.now()) })
    ai.emit("hint", { text = "Press R to play again, or edit profiles/guard.lua and save." })
  end,
}
