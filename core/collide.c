#include "collide.h"

typedef struct {
  float depth;
  vec2s out;
  const pk_piece *piece; // null for the level's edge
} overlap;

static overlap overlap_piece(const pk_piece *piece, vec2s point, float radius) {
  int face = 0;
  float gap = -PK_FAR * 4;
  for (int i = 0; i < 4; i++) {
    float out =
        (point.x - piece->x[i]) * piece->normal_x[i] + (point.y - piece->y[i]) * piece->normal_y[i];
    if (out > gap) {
      gap = out;
      face = i;
    }
  }
  overlap found = {radius - gap, {{piece->normal_x[face], piece->normal_y[face]}}, piece};
  if (gap >= radius || gap <= 1e-4f) return found;
  float least = FLT_MAX;
  for (int i = 0, j = 3; i < 4; j = i++) {
    vec2s edge = {{piece->x[i] - piece->x[j], piece->y[i] - piece->y[j]}};
    vec2s offset = {{point.x - piece->x[j], point.y - piece->y[j]}};
    float along = glm_clamp_zo(glms_vec2_dot(offset, edge) / (glms_vec2_norm2(edge) + 1e-20f));
    offset = pk_along(offset, edge, -along);
    if (glms_vec2_norm2(offset) >= least) continue;
    least = glms_vec2_norm2(offset);
    found.out = offset;
  }
  return (overlap){radius - sqrtf(least), glms_vec2_normalize(found.out), piece};
}

// Resolving only the deepest overlap lets a body glide over the seams between pieces.
static overlap deepest(const pk_obstacles *obstacles, vec2s point, pk_walker walker) {
  overlap worst = {0};
  for (int axis = 0; axis < 2; axis++) {
    float low = walker.radius - point.raw[axis];
    float high = point.raw[axis] + walker.radius - obstacles->size.raw[axis];
    if (glm_max(low, high) <= worst.depth) continue;
    worst = (overlap){.depth = glm_max(low, high)};
    worst.out.raw[axis] = low > high ? 1 : -1;
  }
  pk_bounds body = pk_widen((pk_bounds){point, point}, walker.radius);
  pk_cell_range range = pk_cells_under(body, PK_OBSTACLE_CELL, obstacles->columns, obstacles->rows);
  for (int row = range.bottom; row <= range.top; row++)
    for (int column = range.left; column <= range.right; column++) {
      pk_cell cell = obstacles->cells[row * obstacles->columns + column];
      for (uint32_t i = 0; i < cell.count; i++) {
        const pk_piece *piece = pk_cell_piece(obstacles, cell, i);
        if (!pk_overlap(body, piece->bounds) || !pk_piece_blocks(piece, walker.keys)) continue;
        overlap found = overlap_piece(piece, point, walker.radius);
        if (found.depth > worst.depth) worst = found;
      }
    }
  return worst;
}

bool pk_fits(const pk_obstacles *obstacles, vec2s point, pk_walker walker) {
  return deepest(obstacles, point, walker).depth <= PK_SLACK;
}

// Notes in `gate` the tag of any piece met on the way that one of `keys` opens.
static bool push_out(const pk_obstacles *obstacles, vec2s *point, pk_walker walker, uint32_t keys,
                     uint32_t *gate) {
  vec2s moved = *point;
  for (int pass = 0; pass < 6; pass++) {
    overlap found = deepest(obstacles, moved, walker);
    if (found.depth <= PK_SLACK / 2) {
      *point = moved;
      return true;
    }
    if (found.piece && found.piece->gate & keys) *gate = found.piece->tag;
    moved = pk_along(moved, found.out, found.depth);
  }
  return false;
}

bool pk_push_out(const pk_obstacles *obstacles, vec2s *point, pk_walker walker) {
  uint32_t gate;
  return push_out(obstacles, point, walker, 0, &gate);
}

bool pk_nearest_fit(const pk_obstacles *obstacles, vec2s *point, pk_walker walker, float reach) {
  enum { SAMPLES = 32 };
  if (pk_fits(obstacles, *point, walker)) return true;
  vec2s best = *point;
  bool found = pk_push_out(obstacles, &best, walker) && glms_vec2_distance(best, *point) <= reach;
  if (found) reach = glms_vec2_distance(best, *point) - 0.05f;
  // Rings round a point far outside would step over the whole level, so they start from its edge.
  vec2s center = glms_vec2_minv(glms_vec2_maxv(*point, glms_vec2_zero()), obstacles->size);
  reach -= glms_vec2_distance(center, *point);
  float ring = glm_max(deepest(obstacles, center, walker).depth, 0.05f);
  while (ring <= reach) {
    for (int i = 0; i < SAMPLES; i++) {
      vec2s sample = pk_along(center, pk_heading((float)i * 360 / SAMPLES), ring);
      if (!pk_fits(obstacles, sample, walker)) continue;
      *point = sample;
      return true;
    }
    ring += glm_max(0.1f, ring / 10);
  }
  if (found) *point = best;
  return found;
}

uint32_t pk_slide(const pk_obstacles *obstacles, vec2s *point, vec2s step, pk_walker walker) {
  // In strides of half a radius the centre never reaches a wall, so it cannot come out behind one.
  int strides = 1 + (int)(glms_vec2_norm(step) * 2 / walker.radius);
  step = glms_vec2_scale(step, 1 / (float)strides);
  uint32_t gate = 0;
  for (int i = 0; i < strides; i++) {
    vec2s next = glms_vec2_add(*point, step);
    if (!push_out(obstacles, &next, (pk_walker){.radius = walker.radius}, walker.keys, &gate))
      break;
    *point = next;
  }
  return gate;
}
