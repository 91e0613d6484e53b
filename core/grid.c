#include "grid.h"

#include <string.h>

#include "obstacles.h"

#define CELLS_A_POINT 2

bool pk_grid_reserve(pk_grid *grid, const pk_heap *heap, uint32_t count) {
  // The rows and columns are rounded up, which at most triples the cells.
  return PK_RESERVE(heap, grid->cell_start, 3 * CELLS_A_POINT * count + 8) &&
         PK_RESERVE(heap, grid->cell_of, count) && PK_RESERVE(heap, grid->entries, count);
}

void pk_grid_release(pk_grid *grid, const pk_heap *heap) {
  pk_free(heap, grid->cell_start.items);
  pk_free(heap, grid->cell_of.items);
  pk_free(heap, grid->entries.items);
  *grid = (pk_grid){0};
}

static const pk_grid_point *point_at(const pk_grid_point *points, size_t stride, uint32_t index) {
  return (const pk_grid_point *)((const char *)points + stride * index);
}

static void fit_cells(pk_grid *grid, const pk_grid_point *points, size_t stride, uint32_t count) {
  vec2s low = {{FLT_MAX, FLT_MAX}}, high = glms_vec2_negate(low);
  grid->teams = grid->entries.count = 0;
  for (uint32_t i = 0; i < count; i++) {
    const pk_grid_point *point = point_at(points, stride, i);
    if (!point->teams) continue;
    low = glms_vec2_minv(low, pk_flat(point->position));
    high = glms_vec2_maxv(high, pk_flat(point->position));
    grid->teams |= point->teams;
    grid->entries.count++;
  }
  if (!grid->teams) return;
  vec2s size = glms_vec2_sub(high, low);
  float cells = (float)(grid->entries.count * CELLS_A_POINT);
  float side = glm_max(sqrtf(size.x * size.y / cells), glm_max(size.x, size.y) / cells);
  grid->origin = low;
  grid->scale = 1 / glm_max(side, 0.5f);
  grid->columns = 1 + (int)(size.x * grid->scale);
  grid->rows = 1 + (int)(size.y * grid->scale);
}

void pk_grid_build(pk_grid *grid, const pk_grid_point *points, size_t stride, uint32_t count) {
  fit_cells(grid, points, stride, count);
  if (!grid->teams) return;
  uint32_t *start = grid->cell_start.items, cells = (uint32_t)(grid->columns * grid->rows);
  memset(start, 0, (cells + 1) * sizeof *start);
  for (uint32_t i = 0; i < count; i++) {
    const pk_grid_point *point = point_at(points, stride, i);
    if (!point->teams) continue;
    vec2s scaled =
        glms_vec2_scale(glms_vec2_sub(pk_flat(point->position), grid->origin), grid->scale);
    int cell =
        pk_cell_of(scaled.y, grid->rows) * grid->columns + pk_cell_of(scaled.x, grid->columns);
    grid->cell_of.items[i] = (uint32_t)cell;
    start[cell]++;
  }
  for (uint32_t i = 0; i < cells; i++) start[i + 1] += start[i];
  for (uint32_t i = 0; i < count; i++) {
    const pk_grid_point *point = point_at(points, stride, i);
    if (point->teams)
      grid->entries.items[--start[grid->cell_of.items[i]]] = (pk_grid_entry){*point, i};
  }
}

// How far a cone of unit length reaches along a direction that its axis has `dot` with.
static float cone_reach(float dot, float cosine, float sine) {
  return dot >= cosine ? 1
                       : glm_max(0, dot * cosine + sqrtf(glm_max(0, 1 - dot * dot)) * sine) + 1e-3f;
}

static inline pk_cell_range cells_for(const pk_grid *grid, const pk_query *query, float radius) {
  pk_bounds reach = {{{1, 1}}, {{1, 1}}};
  if (glms_vec2_norm2(query->forward) > 0) {
    float cosine = query->cosine, sine = sqrtf(glm_max(0, 1 - cosine * cosine));
    for (int axis = 0; axis < 2; axis++) {
      reach.low.raw[axis] = cone_reach(-query->forward.raw[axis], cosine, sine);
      reach.high.raw[axis] = cone_reach(query->forward.raw[axis], cosine, sine);
    }
  }
  vec2s center = glms_vec2_sub(pk_flat(query->center), grid->origin);
  radius += 0.01f;
  pk_bounds scaled = {glms_vec2_scale(pk_along(center, reach.low, -radius), grid->scale),
                      glms_vec2_scale(pk_along(center, reach.high, radius), grid->scale)};
  return pk_cells_under(scaled, 1, grid->columns, grid->rows);
}

// With `most` 0 it appends every match; otherwise it keeps the nearest in order.
static inline uint32_t scan(const pk_grid *grid, const pk_query *query, float radius,
                            pk_neighbour *found, uint32_t most) {
  pk_cell_range range = cells_for(grid, query, radius);
  float limit = radius * radius, cosine = glms_vec2_norm2(query->forward) > 0 ? query->cosine : -1;
  uint32_t count = 0;
  for (int row = range.bottom; row <= range.top; row++) {
    const uint32_t *start = grid->cell_start.items + (size_t)row * grid->columns;
    for (uint32_t i = start[range.left], end = start[range.right + 1]; i < end; i++) {
      const pk_grid_entry *entry = &grid->entries.items[i];
      vec3s offset = glms_vec3_sub(entry->point.position, query->center);
      pk_neighbour match = {glms_vec3_norm2(offset), entry->index};
      if (!((match.distance2 <= limit) & ((entry->point.teams & query->teams) != 0) &
            (match.index != query->skip) & pk_in_cone(pk_flat(offset), query->forward, cosine)))
        continue;
      if (most && count == most && !pk_nearer(match, found[count - 1])) continue;
      uint32_t place = most && count == most ? count - 1 : count++;
      for (; most && place && pk_nearer(match, found[place - 1]); place--)
        found[place] = found[place - 1];
      found[place] = match;
    }
  }
  return count;
}

uint32_t pk_grid_within(const pk_grid *grid, const pk_query *query, pk_neighbour *found) {
  return query->teams & grid->teams ? scan(grid, query, query->radius, found, 0) : 0;
}

uint32_t pk_grid_nearest(const pk_grid *grid, const pk_query *query, pk_neighbour *found,
                         uint32_t most) {
  if (!most || !(query->teams & grid->teams)) return 0;
  // Start with a circle that should hold enough, and widen it only if it does not.
  float radius =
      sqrtf((float)most * (glms_vec2_norm2(query->forward) > 0 ? 3.5f : 1.2f)) / grid->scale;
  for (;;) {
    if (radius * 1.4f >= query->radius) return scan(grid, query, query->radius, found, most);
    if (scan(grid, query, radius, found, most) == most) return most;
    radius *= 2;
  }
}
