ai.hook "show_phases" {
  on = "start",
  run = function()
    ai.emit("overlay", { overlay = "profiler", on = true })
    ai.emit("hint", { text = "The wheel zooms. Edit behaviors/crowd.lua, and all of them change." })
  end,
}
