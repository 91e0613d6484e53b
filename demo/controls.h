// The keyboard and the mouse.
#ifndef DEMO_CONTROLS_H
#define DEMO_CONTROLS_H

#include "inputs.h"
#include "view.h"

typedef struct {
  game *game;
  view *view;
  inputs inputs;
  float pointer_scale; // screen points in one of the window's units
  bool aiming;         // the user has touched the mouse
  bool quit;
} controls;

void controls_take_event(controls *controls, const SDL_Event *event);
// Pans for as long as an arrow is held.
void controls_update(controls *controls, float seconds);
void controls_send(controls *controls);

#endif
