-- Change a limit or a rate and save: the head moves by it at once.
ai.profile "sitter" {
  senses = { sight = 0, hearing = 0 },
  turn_rate = 150,
  posture = {
    eye_yaw = 20,
    eye_pitch = 15,
    head_yaw = 60,
    head_pitch = 35,
    eye_rate = 20,
    head_rate = 6,
    body_rate = 3,
  },
}
