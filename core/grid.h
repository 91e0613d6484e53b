// The neighbour grid: points sorted by cell, rebuilt whole with a counting sort. The cell size
// follows the density, so it suits a room and a city alike.
#ifndef PK_GRID_H
#define PK_GRID_H

#include "base.h"

typedef struct {
  vec3s position;
  uint32_t teams; // a bit mask; a point with none is left out
} pk_grid_point;

typedef struct {
  pk_grid_point point;
  uint32_t index;
} pk_grid_entry;

typedef struct {
  vec2s origin;
  float scale; // cells a metre
  int columns, rows;
  uint32_t teams; // every team present
  PK_ARRAY(uint32_t) cell_start;
  PK_ARRAY(uint32_t) cell_of;
  PK_ARRAY(pk_grid_entry) entries;
} pk_grid;

typedef struct {
  vec3s center;
  float radius; // in three dimensions
  uint32_t teams;
  uint32_t skip; // an index to leave out, or PK_NONE
  vec2s forward; // the axis of a cone seen from above, or zero for all round
  float cosine;  // of half the cone's width
} pk_query;

typedef struct {
  float distance2;
  uint32_t index;
} pk_neighbour;

bool pk_grid_reserve(pk_grid *grid, const pk_heap *heap, uint32_t count);
void pk_grid_release(pk_grid *grid, const pk_heap *heap);

// `points` lie `stride` bytes apart. Room for `count` must have been reserved.
void pk_grid_build(pk_grid *grid, const pk_grid_point *points, size_t stride, uint32_t count);

// Every match, in an order that depends only on the points. `found` needs room for all the points.
uint32_t pk_grid_within(const pk_grid *grid, const pk_query *query, pk_neighbour *found);

// The `most` nearest matches, nearest first and the lower index on a tie.
uint32_t pk_grid_nearest(const pk_grid *grid, const pk_query *query, pk_neighbour *found,
                         uint32_t most);

static inline bool pk_in_cone(vec2s offset, vec2s forward, float cosine) {
  float ahead = glms_vec2_dot(offset, forward);
  return (cosine <= -1) |
         (ahead * fabsf(ahead) >= cosine * fabsf(cosine) * glms_vec2_norm2(offset));
}

static inline bool pk_nearer(pk_neighbour a, pk_neighbour b) {
  return a.distance2 < b.distance2 || (a.distance2 == b.distance2 && a.index < b.index);
}

#endif
