#include "view.h"

#include <stdlib.h>
#include <string.h>

#include "common.h"
#include "draw.h"
#include "event_fields.h"

// The camera covers all but 1/e of its way in this many seconds.
#define CAMERA_LAG 0.15F
#define HOVER_REACH 8.0F

const overlay overlays[OVERLAY_COUNT] = {
    [OVERLAY_CONES] = {"cones", SDLK_F2, false, draw_cones},
    [OVERLAY_PATHS] = {"paths", SDLK_F3, false, draw_paths},
    [OVERLAY_ROUTES] = {"routes", SDLK_F4, false, draw_routes},
    [OVERLAY_DECISIONS] = {"decisions", SDLK_F6, true, draw_decision},
};

view *view_create(const game *game, SDL_Renderer *renderer, bool all_overlays) {
  view *view = allocate(1, sizeof *view);
  view->game = game;
  view->canvas.renderer = renderer;
  view->camera.zoom = 1;
  view->cues.world = game->world;
  view->bottom_taken = SCREEN_EDGE + BAR_HEIGHT;
  view_resize(view, (point){VIEW_WIDTH, VIEW_HEIGHT}, 1);
  view->text = text_create(&view->canvas);
  for (int i = 0; i < OVERLAY_COUNT; i++) view->overlays[i] = all_overlays || i == OVERLAY_CONES;
  return view;
}

void view_destroy(view *view) {
  text_destroy(view->text);
  level_release(&view->level);
  cast_release(&view->cast);
  deciders_release(&view->deciders);
  portrait_release(&view->portrait);
  free(view);
}

void view_resize(view *view, point size, float density) {
  view->canvas.size = view->camera.screen = size;
  view->canvas.density = density;
}

// Drops what the run before left behind.
static void forget(view *view) {
  memset(&view->effects, 0, sizeof view->effects);
  memset(&view->speech, 0, sizeof view->speech);
  memset(&view->tasks, 0, sizeof view->tasks);
  memset(&view->sites, 0, sizeof view->sites);
  memset(&view->mission, 0, sizeof view->mission);
  deciders_release(&view->deciders);
  view->cues.count = 0;
  view->notices.banner.seconds_left = 0;
  view->notices.hint[0] = view->notices.status[0] = 0;
  view->portrait.agent = 0;
}

static void switch_overlay(view *view, const pk_value *event) {
  for (int i = 0; i < OVERLAY_COUNT; i++)
    if (strcmp(field_text(event, "overlay", ""), overlays[i].name) == 0)
      view->overlays[i] = !event_has(event, "on") || pk_value_true(pk_value_field(event, "on"));
}

void view_take_event(view *view, const pk_value *event) {
  if (event_is(event, "overlay")) switch_overlay(view, event);
  if (event_is(event, "start")) forget(view);
  if (event_is(event, "start") || event_is(event, "reloaded"))
    mission_read_compounds(&view->mission, view->game->world);
  double now = game_time(view->game);
  effects_take_event(&view->effects, event, now, camera_ground(&view->camera));
  speech_take_event(&view->speech, event, now, &view->cues);
  tasks_take_event(&view->tasks, event, now, &view->cues);
  sites_take_event(&view->sites, event, now);
  mission_take_event(&view->mission, event, &view->cues);
  deciders_take_event(&view->deciders, event);
  cues_take_event(&view->cues, event);
  notices_take_event(&view->notices, event);
  portrait_take_event(&view->portrait, event);
}

static void read_agents(view *view) {
  cast_update(&view->cast, view->game->world, camera_ground(&view->camera),
              (float)view->game->owed);
}

void view_update(view *view, float seconds) {
  notices_age(&view->notices, seconds);
  mission_age(&view->mission, seconds);
  if (!view->game->started) return;
  sites_update(&view->sites, game_time(view->game), &view->cues);
  level_update(&view->level, view->game->world);
  portrait_update(&view->portrait, view->game->world);
  read_agents(view);
  camera_follow(&view->camera, view->level.size,
                view->cast.has_player ? &view->cast.player.at : NULL,
                view->framed ? 1 - expf(-seconds / CAMERA_LAG) : 1);
  if (!view->framed) read_agents(view);
  view->framed = true;
  view->cues.listener = view->camera.center;
  if (view->overlays[OVERLAY_DECISIONS])
    deciders_choose(&view->deciders, view->game->world, view_hovered(view),
                    view->cast.has_player ? view->cast.player.at : view->camera.center);
}

static void draw_overlays(view *view, bool on_top) {
  for (int i = 0; i < OVERLAY_COUNT; i++)
    if (view->overlays[i] && overlays[i].on_top == on_top) overlays[i].draw(view);
}

static void draw_map(view *view) {
  draw_floor(view);
  draw_overlays(view, false);
  draw_obstacles(view);
  draw_landing_places(view);
  draw_agents(view);
  draw_effects(view);
  draw_landings(view);
  draw_tasks(view);
  draw_beacons(view);
}

void view_draw(view *view) {
  canvas_begin(&view->canvas, solid(COLOR_BACKGROUND));
  if (view->portrait.shown) draw_portrait(view);
  else draw_map(view);
  draw_flash(view);
  draw_speech(view);
  if (!view->portrait.shown) draw_reports(view);
  if (!view->portrait.shown) draw_overlays(view, true);
  draw_badge(view);
  draw_status(view);
  draw_outcome(view);
  draw_panels(view);
  canvas_flush(&view->canvas);
}

const figure *view_hovered(const view *view) {
  if (!view->has_pointer || view->portrait.shown) return NULL;
  return cast_nearest(&view->cast, camera_to_ground(&view->camera, view->pointer),
                      HOVER_REACH / view->camera.zoom);
}
