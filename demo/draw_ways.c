// The overlays that show where agents are going.
#include "common.h"
#include "draw.h"

#define MAX_PATHS 500
#define POINTS_AN_ARROW 12

static void draw_path(view *view, const figure *figure) {
  point from = on_screen(view, figure->at);
  color line = tint(figure->state_color, 0.75F);
  for (size_t i = 0; i < figure->agent.waypoint_count; i++) {
    point to = on_screen(view, flatten(figure->agent.waypoints[i]));
    canvas_line(&view->canvas, from, to, 1.5F, line);
    if (view->camera.zoom >= DETAILED_ZOOM)
      canvas_disc(&view->canvas, to, i + 1 == figure->agent.waypoint_count ? 3.5F : 2, line);
    from = to;
  }
}

void draw_paths(view *view) {
  box shown = camera_ground(&view->camera);
  for (size_t i = 0, drawn = 0; i < view->cast.count && drawn < MAX_PATHS; i++) {
    const figure *figure = &view->cast.figures[i];
    if (!figure->agent.waypoint_count ||
        (view->cast.count > MAX_PATHS && !box_holds(shown, figure->at)))
      continue;
    draw_path(view, figure);
    drawn++;
  }
}

static point route_point(const view *view, const pk_value *points, size_t index) {
  return on_screen(view, flatten(pk_value_vector(pk_value_item(points, index))));
}

static void draw_arrow(view *view, point tip, point way, color color) {
  point back = along(tip, way, -7);
  point corners[] = {tip, along(back, across(way), 3.5F), along(back, across(way), -3.5F)};
  canvas_convex(&view->canvas, corners, COUNT(corners), color);
}

static void draw_route(view *view, const pk_value *route) {
  const pk_value *points = pk_value_field(route, "points");
  size_t count = pk_value_length(points);
  if (!count) return;
  bool loop = pk_value_true(pk_value_field(route, "loop"));
  bool detailed = view->camera.zoom >= DETAILED_ZOOM;
  // From far off, a point every few pixels is enough.
  size_t stride = (size_t)clamp(DETAILED_ZOOM / view->camera.zoom, 1, 8);
  color line = mix(COLOR_FLOOR, COLOR_FEAR, 0.5F);
  point start = route_point(view, points, 0), from = start;
  for (size_t i = stride; i < count - 1 + stride; i += stride) {
    point to = route_point(view, points, SDL_min(i, count - 1));
    canvas_line(&view->canvas, from, to, 1.25F, line);
    if (detailed && i % POINTS_AN_ARROW == 0) draw_arrow(view, to, unit(minus(to, from)), line);
    from = to;
  }
  if (loop) canvas_line(&view->canvas, from, start, 1.25F, line);
  if (detailed)
    text_draw(view->text, TEXT_SMALL, plus(start, (point){6, 3}), tint(COLOR_FEAR, 0.75F),
              field_text(route, "name", ""));
}

void draw_routes(view *view) {
  const pk_value *routes = pk_value_field(view->level.data, "routes");
  for (size_t i = 0; i < pk_value_length(routes); i++) draw_route(view, pk_value_item(routes, i));
}
