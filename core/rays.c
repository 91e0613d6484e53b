#include "rays.h"

#include "collide.h"

// Visits the cells under a thick segment, a row at a time, from its start towards its end.
typedef struct {
  const pk_obstacles *obstacles;
  vec2s from; // this and the rest are in cell units
  float low_x, high_x, slope, pad;
  bool level, eastward;
  int row, rows_left, row_step;
  const pk_cell *cell;
  int cells_left;
} trail;

static inline trail start_trail(const pk_obstacles *obstacles, vec2s from, vec2s to, float radius) {
  from = glms_vec2_scale(from, 1 / PK_OBSTACLE_CELL);
  to = glms_vec2_scale(to, 1 / PK_OBSTACLE_CELL);
  float pad = (radius + 0.005f) / PK_OBSTACLE_CELL, rise = to.y - from.y;
  int bottom = pk_cell_of(glm_min(from.y, to.y) - pad, obstacles->rows);
  int top = pk_cell_of(glm_max(from.y, to.y) + pad, obstacles->rows);
  bool level = fabsf(rise) < 1e-3f;
  return (trail){.obstacles = obstacles,
                 .from = from,
                 .low_x = glm_min(from.x, to.x),
                 .high_x = glm_max(from.x, to.x),
                 .slope = level ? 0 : (to.x - from.x) / rise,
                 .pad = pad,
                 .level = level,
                 .eastward = to.x >= from.x,
                 .row = rise < 0 ? top : bottom,
                 .rows_left = top - bottom + 1,
                 .row_step = rise < 0 ? -1 : 1};
}

static inline const pk_cell *next_cell(trail *trail) {
  if (trail->cells_left-- > 0) return trail->cell += trail->eastward ? 1 : -1;
  if (trail->rows_left-- == 0) return NULL;
  float low = trail->low_x, high = trail->high_x;
  if (!trail->level) {
    float below = trail->from.x + ((float)trail->row - trail->pad - trail->from.y) * trail->slope;
    float above = below + (1 + 2 * trail->pad) * trail->slope;
    low = glm_clamp(glm_min(below, above), low, high);
    high = glm_clamp(glm_max(below, above), low, high);
  }
  int columns = trail->obstacles->columns;
  int left = pk_cell_of(low - trail->pad, columns), right = pk_cell_of(high + trail->pad, columns);
  trail->cell = &trail->obstacles->cells[trail->row * columns + (trail->eastward ? left : right)];
  trail->cells_left = right - left;
  trail->row += trail->row_step;
  return trail->cell;
}

// Narrows [enter, leave] to the part of the ray behind a plane that it starts `out` in front of.
static inline void clip(float out, float rate, float *enter, float *leave) {
  if (rate < 0) *enter = glm_max(*enter, out / -rate);
  else if (rate > 0) *leave = glm_min(*leave, out / -rate);
  else if (out > 0) *leave = -1;
}

// The fraction at which the ray enters the piece, or a number above 1.
static inline float enter_piece(const pk_piece *piece, vec3s from, vec3s along) {
  int left = 0, right = 0;
  for (int i = 0; i < 4; i++) {
    float side = along.x * (piece->y[i] - from.y) - along.y * (piece->x[i] - from.x);
    left += side > 0;
    right += side < 0;
  }
  if (left == 4 || right == 4) return 2;
  float enter = 0, leave = 1;
  clip(from.z - piece->height, along.z, &enter, &leave);
  for (int i = 0; i < 4; i++) {
    float out =
        (from.x - piece->x[i]) * piece->normal_x[i] + (from.y - piece->y[i]) * piece->normal_y[i];
    clip(out, along.x * piece->normal_x[i] + along.y * piece->normal_y[i], &enter, &leave);
  }
  return enter <= leave + 1e-6f ? enter : 2;
}

static pk_hit hit_edge(const pk_obstacles *obstacles, vec3s from, vec3s along) {
  float enter = 0, leave = 1;
  for (int axis = 0; axis < 2; axis++) {
    clip(-from.raw[axis], -along.raw[axis], &enter, &leave);
    clip(from.raw[axis] - obstacles->size.raw[axis], along.raw[axis], &enter, &leave);
  }
  return (pk_hit){.blocked = true, .fraction = enter > 0 ? 0 : glm_max(leave, 0)};
}

static bool in_level(const pk_obstacles *obstacles, vec3s point) {
  return pk_in_range(point.x, 0, obstacles->size.x) && pk_in_range(point.y, 0, obstacles->size.y);
}

pk_hit pk_ray_cast(const pk_obstacles *obstacles, pk_ray ray, bool nearest) {
  vec3s along = glms_vec3_sub(ray.to, ray.from);
  pk_hit hit = {.fraction = 1};
  if (!in_level(obstacles, ray.from) || !in_level(obstacles, ray.to)) {
    hit = hit_edge(obstacles, ray.from, along);
    if (!nearest) return hit;
  }
  trail trail = start_trail(obstacles, pk_flat(ray.from), pk_flat(ray.to), 0);
  for (const pk_cell *cell; (cell = next_cell(&trail));)
    for (uint32_t i = 0; i < cell->count; i++) {
      const pk_piece *piece = pk_cell_piece(obstacles, *cell, i);
      float fraction = piece->solid ? enter_piece(piece, ray.from, along) : 2;
      if (fraction > hit.fraction) continue;
      hit = (pk_hit){true, fraction, piece->tag};
      if (!nearest) return hit;
    }
  return hit;
}

// With both ends clear, a piece is in the way only if it has a corner in the swept strip or an
// edge across the centre line.
static inline bool in_the_way(const pk_piece *piece, vec2s from, vec2s forward, float length,
                              float radius) {
  float ahead[4], side[4];
  int left = 0, right = 0, inside = 0;
  for (int i = 0; i < 4; i++) {
    float x = piece->x[i] - from.x, y = piece->y[i] - from.y;
    ahead[i] = x * forward.x + y * forward.y;
    side[i] = y * forward.x - x * forward.y;
    left += side[i] > 0;
    right += side[i] < 0;
    inside += (fabsf(side[i]) < radius) & (ahead[i] > 0) & (ahead[i] < length);
  }
  if (inside) return true;
  if (!left || !right) return false;
  for (int i = 0, j = 3; i < 4; j = i++) {
    if ((side[i] > 0) == (side[j] > 0)) continue;
    float crossing = ahead[i] + (ahead[j] - ahead[i]) * side[i] / (side[i] - side[j]);
    if (crossing >= 0 && crossing <= length) return true;
  }
  return false;
}

bool pk_sweep(const pk_obstacles *obstacles, vec2s from, vec2s to, pk_walker walker) {
  float length = glms_vec2_distance(from, to), radius = walker.radius - PK_SLACK;
  if (length < 1e-6f) return true;
  vec2s forward = glms_vec2_scale(glms_vec2_sub(to, from), 1 / length);
  trail trail = start_trail(obstacles, from, to, radius);
  for (const pk_cell *cell; (cell = next_cell(&trail));)
    for (uint32_t i = 0; i < cell->count; i++) {
      const pk_piece *piece = pk_cell_piece(obstacles, *cell, i);
      if (pk_piece_blocks(piece, walker.keys) && in_the_way(piece, from, forward, length, radius))
        return false;
    }
  return true;
}
