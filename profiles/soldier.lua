-- What a trained fighter notices and how fast it moves. The rest is as the defaults.
ai.profile "soldier" {
  speed = { patrol = 1.5, alerted = 2, combat = 3.5 },
  senses = { sight = 20, field_of_view = 120, hearing = 15, memory = 8 },
}
