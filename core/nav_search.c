// Reachability and A* over a layer's portals.
#include "nav.h"

#include <string.h>

#include "collide.h"
#include "rays.h"

// One end of a path. Its anchor is a point close by that is well clear of the rounded outlines.
typedef struct {
  vec2s point, anchor;
  uint32_t index;
  const pk_nav_tile *tile;
} end;

typedef struct {
  pk_nav *nav;
  const pk_nav_layer *layer;
  end start, goal;
  float cost;      // of the best way so far
  uint32_t portal; // its last portal, or PK_NONE if it stays in one tile
  uint32_t node;   // if so, a node on it
  uint32_t work;
} search;

static end find_end(const pk_nav *nav, const pk_nav_layer *layer, vec2s point, pk_walker body) {
  end found = {.point = point, .anchor = point};
  float clearances[] = {layer->walker.radius * PK_NAV_BULGE, layer->walker.radius};
  for (size_t i = 0; i < PK_COUNT(clearances); i++) {
    vec2s anchor = point;
    pk_walker wide = {clearances[i] + 2 * PK_NAV_MARGIN, body.keys};
    if (!pk_push_out(nav->obstacles, &anchor, wide) ||
        !pk_sweep(nav->obstacles, point, anchor, body))
      continue;
    found.anchor = anchor;
    break;
  }
  found.index = (uint32_t)(pk_cell_of(found.anchor.y / PK_NAV_TILE, nav->rows) * nav->columns +
                           pk_cell_of(found.anchor.x / PK_NAV_TILE, nav->columns));
  found.tile = &layer->tiles[found.index];
  return found;
}

static bool sees(const search *search, const end *end, uint32_t index) {
  const pk_nav_node *node = &end->tile->nodes[index];
  return pk_nav_grazes(node, end->anchor, search->layer->walker.radius) &&
         pk_sweep(search->nav->obstacles, end->anchor, node->point, search->layer->walker);
}

static uint32_t region_of(const search *search, const end *end, uint32_t node) {
  return search->layer->region.items[end->tile->first_group + end->tile->group[node]];
}

static bool connected(const search *search) {
  uint32_t tried = PK_NONE;
  for (uint32_t i = 0; i < search->start.tile->node_count; i++) {
    uint32_t region = region_of(search, &search->start, i);
    if (region == tried || !sees(search, &search->start, i)) continue;
    for (uint32_t j = 0; j < search->goal.tile->node_count; j++)
      if (region_of(search, &search->goal, j) == region && sees(search, &search->goal, j))
        return true;
    tried = region;
  }
  return false;
}

// Sets `direct` if nothing lies between the anchors.
static pk_status begin(search *search, vec2s from, vec2s to, pk_walker walker, bool *direct) {
  pk_nav *nav = search->nav;
  search->layer = pk_nav_layer_for(nav, walker);
  if (!search->layer) return PK_NO_MEMORY;
  search->start = find_end(nav, search->layer, from, walker);
  search->goal = find_end(nav, search->layer, to, walker);
  *direct = pk_sweep(nav->obstacles, search->start.anchor, search->goal.anchor, walker);
  return *direct || connected(search) ? PK_OK : PK_UNREACHABLE;
}

pk_status pk_nav_reachable(pk_nav *nav, vec2s from, vec2s to, pk_walker walker) {
  if (pk_sweep(nav->obstacles, from, to, walker)) return PK_OK;
  bool direct;
  return begin(&(search){.nav = nav}, from, to, walker, &direct);
}

static void flood_from(search *search, const end *end, pk_queue *queue) {
  pk_queue_reset(queue, end->tile->node_count);
  for (uint32_t i = 0; i < end->tile->node_count; i++)
    if (sees(search, end, i))
      pk_queue_improve(queue, i, PK_NONE,
                       glms_vec2_distance(end->anchor, end->tile->nodes[i].point), 0);
  pk_nav_tile_flood(end->tile, queue);
  search->work += end->tile->node_count / 2;
}

// Offers a way to a portal through the tile numbered `tile`.
static inline void reach(search *search, uint32_t id, uint32_t parent, uint32_t tile, float cost) {
  pk_nav *nav = search->nav;
  if (nav->entered.items[id] / 2 != nav->search) nav->across.visits.items[id] = PK_UNVISITED;
  else if (cost >= nav->across.visits.items[id].cost - 0.001f) return;
  const pk_nav_portal *portal = &search->layer->portals.items[id];
  nav->entered.items[id] = nav->search * 2 + (portal->tile[1] == tile);
  pk_queue_improve(&nav->across, id, parent, cost,
                   glms_vec2_distance(portal->point, search->goal.anchor));
}

// A portal leads on only into the tile it was not reached through: the tables already hold the
// best ways within that one.
static void expand(search *search, uint32_t id) {
  pk_nav *nav = search->nav;
  const pk_nav_portal *portal = &search->layer->portals.items[id];
  uint32_t side = !(nav->entered.items[id] & 1), index = portal->tile[side],
           node = portal->node[side];
  const pk_nav_tile *tile = &search->layer->tiles[index];
  float cost = nav->across.visits.items[id].cost;
  if (index == search->goal.index && cost + nav->from_goal.visits.items[node].cost < search->cost) {
    search->cost = cost + nav->from_goal.visits.items[node].cost;
    search->portal = id;
  }
  const float *distance = tile->distance + (size_t)node * tile->portal_count;
  for (uint32_t i = 0; i < tile->portal_count; i++)
    if (distance[i] < FLT_MAX) reach(search, tile->portal_id[i], id, index, cost + distance[i]);
  search->work++;
}

static void run(search *search) {
  pk_nav *nav = search->nav;
  if (++nav->search == UINT32_MAX / 2) {
    memset(nav->entered.items, 0, nav->entered.count * sizeof(uint32_t));
    nav->search = 1;
  }
  flood_from(search, &search->start, &nav->from_start);
  flood_from(search, &search->goal, &nav->from_goal);
  const pk_nav_tile *tile = search->start.tile;
  nav->across.heap.count = 0;
  for (uint32_t i = 0; i < tile->node_count; i++) {
    float cost = nav->from_start.visits.items[i].cost;
    if (cost == FLT_MAX) continue;
    if (i < tile->portal_count)
      reach(search, tile->portal_id[i], PK_NONE, search->start.index, cost);
    if (tile == search->goal.tile && cost + nav->from_goal.visits.items[i].cost < search->cost) {
      search->cost = cost + nav->from_goal.visits.items[i].cost;
      search->node = i;
    }
  }
  while (nav->across.heap.count && nav->across.heap.items[0].priority < search->cost)
    expand(search, pk_queue_pop(&nav->across).node);
}

static bool add_point(pk_nav *nav, vec2s point, const pk_nav_node *corner) {
  pk_waypoints *list = &nav->waypoints;
  if (list->count > 1 && glms_vec2_distance2(list->items[list->count - 1].point, point) == 0)
    return true;
  return PK_PUSH(nav->heap, *list, (pk_waypoint){.point = point, .corner = corner});
}

static bool add_node(pk_nav *nav, const pk_nav_tile *tile, uint32_t node) {
  return add_point(nav, tile->nodes[node].point,
                   node < tile->portal_count ? NULL : &tile->nodes[node]);
}

// Adds the nodes from `node` back to where a flood began.
static bool add_flood(pk_nav *nav, const pk_nav_tile *tile, const pk_queue *flood, uint32_t node) {
  for (; node != PK_NONE; node = flood->visits.items[node].parent)
    if (!add_node(nav, tile, node)) return false;
  return true;
}

static void reverse(pk_waypoint *points, uint32_t count) {
  for (uint32_t i = 0; i < count / 2; i++) {
    pk_waypoint swapped = points[i];
    points[i] = points[count - 1 - i];
    points[count - 1 - i] = swapped;
  }
}

static uint32_t node_in(const search *search, uint32_t id, uint32_t tile) {
  const pk_nav_portal *portal = &search->layer->portals.items[id];
  return portal->node[portal->tile[1] == tile];
}

// Adds the way that was found, from the goal's anchor to the start's.
static bool trace_back(const search *search) {
  pk_nav *nav = search->nav;
  uint32_t id = search->portal, first = nav->waypoints.count;
  uint32_t node = id == PK_NONE ? search->node : node_in(search, id, search->goal.index);
  if (!add_flood(nav, search->goal.tile, &nav->from_goal, node)) return false;
  reverse(nav->waypoints.items + first, nav->waypoints.count - first);
  while (id != PK_NONE) {
    uint32_t index = search->layer->portals.items[id].tile[nav->entered.items[id] & 1];
    node = node_in(search, id, index);
    id = nav->across.visits.items[id].parent;
    if (id == PK_NONE) break;
    const pk_nav_tile *tile = &search->layer->tiles[index];
    const uint32_t *toward = tile->toward + (size_t)node_in(search, id, index) * tile->node_count;
    for (node = toward[node]; node != PK_NONE; node = toward[node])
      if (!add_node(nav, tile, node)) return false;
  }
  return add_flood(nav, search->start.tile, &nav->from_start, node);
}

static pk_status find_waypoints(search *search, vec2s from, vec2s to, pk_walker walker) {
  pk_nav *nav = search->nav;
  nav->waypoints.count = 0;
  if (!add_point(nav, to, NULL)) return PK_NO_MEMORY;
  if (pk_sweep(nav->obstacles, from, to, walker))
    return add_point(nav, from, NULL) ? PK_OK : PK_NO_MEMORY;
  bool direct;
  pk_status status = begin(search, from, to, walker, &direct);
  if (status) return status;
  if (!direct) run(search);
  if (!direct && search->cost == FLT_MAX) return PK_UNREACHABLE;
  bool made = add_point(nav, search->goal.anchor, NULL) && (direct || trace_back(search)) &&
              add_point(nav, search->start.anchor, NULL) && add_point(nav, from, NULL) &&
              pk_nav_pull_taut(nav, search->layer, &search->work);
  return made ? PK_OK : PK_NO_MEMORY;
}

pk_status pk_nav_path(pk_nav *nav, vec2s from, vec2s to, pk_walker walker, pk_path *path) {
  search search = {.nav = nav, .cost = FLT_MAX, .portal = PK_NONE, .work = 4};
  pk_status status = find_waypoints(&search, from, to, walker);
  *path = (pk_path){.work = search.work};
  if (status) return status;
  uint32_t count = nav->waypoints.count;
  if (!PK_RESERVE(nav->heap, nav->points, count)) return PK_NO_MEMORY;
  for (uint32_t i = 0; i < count; i++)
    nav->points.items[i] = pk_lift(nav->waypoints.items[count - 1 - i].point, 0);
  path->points = nav->points.items;
  path->count = count;
  return PK_OK;
}
