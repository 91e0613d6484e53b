-- Change a number and save: the guards in the window act on it at once.
ai.profile "guard" {
  extends = "soldier",
  speed = { patrol = 1.5, alerted = 2.4, combat = 3.5 },
  senses = { sight = 14, field_of_view = 110 },
  turn_rate = 240,
}
