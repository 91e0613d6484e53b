#include "controls.h"

#include <stdio.h>

#include "common.h"
#include "draw.h"
#include "report.h"

#define SLOWEST 0.0625
#define FASTEST 16.0
#define PAN_SPEED 800.0F
#define ZOOM_A_NOTCH 1.15F

static void restart(controls *controls) {
  if (!controls->game->started) return;
  pk_world *world = controls->game->world;
  if (pk_world_restart(world) != PK_SUCCESS) {
    report_failure(world);
    notices_toast(&controls->view->notices, COLOR_DANGER, "No restart", pk_world_failure(world));
    return;
  }
  controls->game->owed = 0;
  inputs_forget_sent(&controls->inputs);
  notices_toast(&controls->view->notices, COLOR_TEXT, "Restarted the level", "");
}

static void reset_agent(controls *controls) {
  notices *notices = &controls->view->notices;
  pk_world *world = controls->game->world;
  const figure *hovered = view_hovered(controls->view);
  if (!hovered) {
    notices_toast(notices, COLOR_TEXT, "Point at an agent to reset it", "");
    return;
  }
  pk_value id = integer_value(hovered->agent.id), *new_id;
  if (pk_world_reset_agent(world, &id, &new_id) == PK_SUCCESS)
    notices_toast(notices, COLOR_TEXT, "Reset the agent", "");
  else notices_toast(notices, COLOR_DANGER, "No reset", pk_world_failure(world));
  pk_value_free(new_id);
}

static void step_once(game *game) {
  game->paused = true;
  if (game->started && !game_over(game)) game_tick(game);
}

// Returns whether the key is the window's alone. Its commands act only when `pressed`.
static bool take_command(controls *controls, SDL_Keycode key, bool pressed) {
  game *game = controls->game;
  view *view = controls->view;
  for (int i = 0; i < OVERLAY_COUNT; i++) {
    if (key != overlays[i].key) continue;
    view->overlays[i] ^= pressed;
    // Packs from before this overlay may read F6 as an input.
    return i != OVERLAY_DECISIONS;
  }
  switch (key) {
  case SDLK_SPACE: game->paused ^= pressed; break;
  case SDLK_F1: view->help ^= pressed; break;
  case SDLK_m: view->muted ^= pressed; break;
  case SDLK_PERIOD:
    if (pressed) step_once(game);
    break;
  case SDLK_MINUS:
  case SDLK_KP_MINUS:
    if (pressed) game->speed = fmax(game->speed / 2, SLOWEST);
    break;
  case SDLK_EQUALS:
  case SDLK_PLUS:
  case SDLK_KP_PLUS:
    if (pressed) game->speed = fmin(game->speed * 2, FASTEST);
    break;
  case SDLK_r:
    if (pressed) restart(controls);
    break;
  case SDLK_x:
    if (pressed) reset_agent(controls);
    break;
  case SDLK_F5:
    if (pressed) pk_world_reload(game->world);
    break;
  case SDLK_f:
    if (pressed) view->camera.panned = false;
    break;
  case SDLK_ESCAPE:
    controls->quit |= pressed && !view->help;
    view->help &= !pressed;
    break;
  default: return key == SDLK_LEFT || key == SDLK_RIGHT || key == SDLK_UP || key == SDLK_DOWN;
  }
  return true;
}

static void pass_key(inputs *inputs, SDL_Keycode key, bool down) {
  const char *key_name = SDL_GetKeyName(key);
  char name[BUTTON_NAME_SIZE];
  snprintf(name, sizeof name, "key_%s", key_name);
  if (*key_name) inputs_press(inputs, SDL_strlwr(name), down);
}

static void take_key(controls *controls, const SDL_KeyboardEvent *event) {
  inputs *inputs = &controls->inputs;
  SDL_Keycode key = event->keysym.sym;
  bool down = event->state == SDL_PRESSED;
  if ((event->repeat && key != SDLK_PERIOD) || take_command(controls, key, down)) return;
  switch (key) {
  case SDLK_w: inputs_steer(inputs, NORTH, down); break;
  case SDLK_s: inputs_steer(inputs, SOUTH, down); break;
  case SDLK_d: inputs_steer(inputs, EAST, down); break;
  case SDLK_a: inputs_steer(inputs, WEST, down); break;
  case SDLK_c:
  case SDLK_LSHIFT: inputs_press(inputs, "crouch", down); break;
  case SDLK_e: inputs_press(inputs, "use", down); break;
  case SDLK_q:
    controls->aiming |= controls->view->has_pointer;
    inputs_press(inputs, "throw", down);
    break;
  // Packs from before these two inputs read their keys by name.
  case SDLK_v:
  case SDLK_LCTRL:
  case SDLK_g:
    inputs_press(inputs, key == SDLK_g ? "melee" : "dash", down);
    pass_key(inputs, key, down);
    break;
  default: pass_key(inputs, key, down);
  }
}

static void move_pointer(controls *controls, int x, int y, bool dragging) {
  view *view = controls->view;
  point at = times((point){(float)x, (float)y}, controls->pointer_scale);
  // A window that opens under the pointer reports where it is, though nobody has moved it.
  bool moved = view->has_pointer && distance(at, view->pointer) > 0;
  if (moved && dragging) camera_pan(&view->camera, minus(at, view->pointer));
  controls->aiming |= moved;
  view->pointer = at;
  view->has_pointer = true;
}

void controls_take_event(controls *controls, const SDL_Event *event) {
  view *view = controls->view;
  switch (event->type) {
  case SDL_QUIT: controls->quit = true; break;
  case SDL_KEYDOWN:
  case SDL_KEYUP: take_key(controls, &event->key); break;
  case SDL_MOUSEMOTION:
    move_pointer(controls, event->motion.x, event->motion.y,
                 event->motion.state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK));
    break;
  case SDL_MOUSEBUTTONDOWN:
  case SDL_MOUSEBUTTONUP:
    if (event->button.button != SDL_BUTTON_LEFT) break;
    move_pointer(controls, event->button.x, event->button.y, false);
    controls->aiming = true;
    inputs_press(&controls->inputs, "fire", event->button.state == SDL_PRESSED);
    break;
  case SDL_MOUSEWHEEL:
    camera_zoom(&view->camera, powf(ZOOM_A_NOTCH, event->wheel.preciseY), view->pointer);
    break;
  default: break;
  }
}

void controls_update(controls *controls, float seconds) {
  const Uint8 *held = SDL_GetKeyboardState(NULL);
  point way = {(float)(held[SDL_SCANCODE_LEFT] - held[SDL_SCANCODE_RIGHT]),
               (float)(held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN])};
  if (dot(way, way) > 0) camera_pan(&controls->view->camera, times(way, PAN_SPEED * seconds));
}

void controls_send(controls *controls) {
  const view *view = controls->view;
  point aim = view->portrait.shown ? portrait_pointer(view)
                                   : camera_to_ground(&view->camera, view->pointer);
  inputs_send(&controls->inputs, controls->game->world, controls->aiming ? &aim : NULL);
}
