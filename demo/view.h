// The picture of a game: all that the window and a screenshot share. It only reads the world.
#ifndef DEMO_VIEW_H
#define DEMO_VIEW_H

#include "camera.h"
#include "canvas.h"
#include "cast.h"
#include "deciders.h"
#include "effects.h"
#include "game.h"
#include "level.h"
#include "mission.h"
#include "notices.h"
#include "portrait.h"
#include "sites.h"
#include "speech.h"
#include "tasks.h"
#include "text.h"

#define VIEW_WIDTH 1280
#define VIEW_HEIGHT 720

typedef enum {
  OVERLAY_CONES,
  OVERLAY_PATHS,
  OVERLAY_ROUTES,
  OVERLAY_DECISIONS,
  OVERLAY_COUNT
} overlay_index;

typedef struct {
  const game *game;
  canvas canvas;
  text *text;
  camera camera;
  level level;
  cast cast;
  deciders deciders;
  effects effects;
  speech speech;
  tasks tasks;
  sites sites;
  mission mission;
  cues cues; // for whoever plays sounds to take
  notices notices;
  portrait portrait;
  bool overlays[OVERLAY_COUNT];
  bool help, muted;
  bool has_pointer;
  point pointer;
  float bottom_taken; // the height of the bottom bars, when they were last drawn
  bool framed;        // the camera has found the level, and glides from here on
} view;

typedef struct {
  const char *name;
  SDL_Keycode key;
  bool on_top; // of the map; otherwise on the floor, under the obstacles
  void (*draw)(view *view);
} overlay;

extern const overlay overlays[OVERLAY_COUNT];

view *view_create(const game *game, SDL_Renderer *renderer, bool all_overlays);
void view_destroy(view *view);
// The size is in screen points, of `density` pixels each.
void view_resize(view *view, point size, float density);
void view_take_event(view *view, const pk_value *event);
// Reads the world and moves the camera, `seconds` of real time after the last update.
void view_update(view *view, float seconds);
void view_draw(view *view);
// The agent under the pointer, or null.
const figure *view_hovered(const view *view);

static inline point on_screen(const view *view, point ground) {
  return camera_to_screen(&view->camera, ground);
}

#endif
