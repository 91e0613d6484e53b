#include "collide.h"

typedef struct {
  float depth;
  vec2s out;
  const pk_piece *piece; // null for the level's edge
} overlap;

// The lanes in the order 1, 2, 3, 0.
static inline pk_reals turned(pk_reals lanes) {
  return (pk_reals){lanes[1], lanes[2], lanes[3], lanes[0]};
}

static inline int greatest_lane(pk_reals lanes) {
  pk_reals most = pk_max(lanes, turned(lanes));
  return __builtin_ctz(pk_bits(lanes == pk_max(most, turned(turned(most)))) | 8);
}

// Notes the piece in `worst` if the body is deeper in it.
static inline void overlap_piece(const pk_piece *piece, vec2s point, pk_walker walker,
                                 overlap *worst) {
  pk_reals corner_x = pk_load(piece->x), corner_y = pk_load(piece->y);
  pk_reals x = point.x - corner_x, y = point.y - corner_y;
  pk_reals gaps = x * pk_load(piece->normal_x) + y * pk_load(piece->normal_y);
  if (pk_bits(gaps >= walker.radius) || !pk_piece_blocks(piece, walker.keys)) return;
  int face = greatest_lane(gaps);
  overlap found = {
      walker.radius - gaps[face], {{piece->normal_x[face], piece->normal_y[face]}}, piece};
  if (gaps[face] > 1e-4f) {
    pk_reals edge_x = turned(corner_x) - corner_x, edge_y = turned(corner_y) - corner_y;
    pk_reals along = (x * edge_x + y * edge_y) / (edge_x * edge_x + edge_y * edge_y + 1e-20f);
    along = pk_min(pk_max(along, pk_all(0)), pk_all(1));
    x -= edge_x * along;
    y -= edge_y * along;
    pk_reals squares = x * x + y * y;
    int edge = greatest_lane(-squares);
    float gap = sqrtf(squares[edge]);
    if (gap > 0) found = (overlap){walker.radius - gap, {{x[edge] / gap, y[edge] / gap}}, piece};
  }
  if (found.depth > worst->depth) *worst = found;
}

static inline pk_bounds around(vec2s point, float reach) {
  return pk_widen((pk_bounds){point, point}, reach);
}

static inline bool in_level(const pk_obstacles *obstacles, pk_bounds bounds) {
  return pk_bits((pk_reals){0, 0, bounds.high.x, bounds.high.y} <=
                 (pk_reals){bounds.low.x, bounds.low.y, obstacles->size.x, obstacles->size.y}) ==
         15;
}

// The usual case, found cheaply: there is nothing at all in the cells under `bounds`.
static inline bool in_the_open(const pk_obstacles *obstacles, pk_bounds bounds) {
  if (!in_level(obstacles, bounds)) return false;
  if (!obstacles->piece_count) return true;
  pk_cell_range range =
      pk_cells_under(bounds, PK_OBSTACLE_CELL, obstacles->columns, obstacles->rows);
  pk_span low = pk_span_of(obstacles, range.bottom, range.left, range.right);
  pk_span high = pk_span_of(obstacles, range.top, range.left, range.right);
  return (low.first == low.end) & (high.first == high.end) & (range.top - range.bottom < 2);
}

// Resolving only the deepest overlap lets a body glide over the seams between pieces.
static overlap deepest(const pk_obstacles *obstacles, vec2s point, pk_walker walker) {
  overlap worst = {0};
  pk_bounds body = around(point, walker.radius);
  if (!in_level(obstacles, body)) {
    pk_reals depths = {-body.low.x, -body.low.y, body.high.x - obstacles->size.x,
                       body.high.y - obstacles->size.y};
    int side = greatest_lane(depths);
    worst.depth = depths[side];
    worst.out.raw[side % 2] = side < 2 ? 1 : -1;
  }
  pk_cell_range range = pk_cells_under(body, PK_OBSTACLE_CELL, obstacles->columns, obstacles->rows);
  for (int row = range.bottom; row <= range.top; row++)
    for (pk_span span = pk_span_of(obstacles, row, range.left, range.right); span.first < span.end;)
      overlap_piece(&obstacles->pieces.items[*span.first++], point, walker, &worst);
  return worst;
}

bool pk_fits(const pk_obstacles *obstacles, vec2s point, pk_walker walker) {
  return in_the_open(obstacles, around(point, walker.radius)) ||
         deepest(obstacles, point, walker).depth <= PK_SLACK;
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
  vec2s end = glms_vec2_add(*point, step);
  pk_bounds way = {glms_vec2_minv(*point, end), glms_vec2_maxv(*point, end)};
  if (in_the_open(obstacles, pk_widen(way, walker.radius))) {
    *point = end;
    return 0;
  }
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
