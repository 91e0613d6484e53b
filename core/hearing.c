// One agent's listening to the noises of a tick.
#include "senses.h"

#define NOISE_HEIGHT 1.4f             // a noise on the ground still carries over low cover
#define CANDIDATES (2 * PK_CONTACTS)  // since half may come from hostiles that are being watched
#define OVER_ANY_DIN (1u << PK_TEAMS) // in the mask of those who heed a noise

bool pk_kernel_reserve_noises(pk_kernel *kernel, uint32_t count) {
  const pk_heap *heap = kernel->def.heap;
  return PK_RESERVE(heap, kernel->noises, count) && PK_RESERVE(heap, kernel->noise_points, count) &&
         pk_grid_reserve(&kernel->noise_grid, heap, kernel->noises.capacity);
}

pk_status pk_kernel_noise(pk_kernel *kernel, pk_noise noise) {
  if (!pk_sane(noise.position) || !pk_in_range(noise.loudness, 0, PK_FAR) || noise.team >= PK_TEAMS)
    return PK_BAD_INPUT;
  if (!pk_kernel_reserve_noises(kernel, kernel->noises.count + 1)) return PK_NO_MEMORY;
  kernel->noises.items[kernel->noises.count++] = noise;
  return PK_OK;
}

static uint32_t heeded_by(const pk_kernel *kernel, const pk_noise *noise) {
  if (!(noise->loudness > 1e-6f)) return 0;
  if (!noise->source) return PK_THE_LIVING | OVER_ANY_DIN;
  if (noise->alarm) return PK_THE_LIVING;
  uint32_t teams = 0;
  for (uint32_t team = 0; team < PK_TEAMS; team++)
    teams |= (kernel->hostile[team] >> noise->team & 1) << team;
  return teams;
}

void pk_index_noises(pk_kernel *kernel) {
  kernel->loudest = 0;
  for (uint32_t i = 0; i < kernel->noises.count; i++) {
    const pk_noise *noise = &kernel->noises.items[i];
    kernel->noise_points.items[i] = (pk_grid_point){noise->position, heeded_by(kernel, noise)};
    kernel->loudest = glm_max(kernel->loudest, noise->loudness);
  }
  pk_grid_build(&kernel->noise_grid, kernel->noise_points.items, sizeof(pk_grid_point),
                kernel->noises.count);
}

// A noise replaces the one remembered if it is stronger than what is left of that one.
static void remember_noise(pk_kernel *kernel, uint32_t slot, vec3s position, float strength) {
  pk_mind *mind = &kernel->minds[slot];
  float left = 1 - pk_age(kernel, mind->noise_tick) / (kernel->defs[slot].memory + 1e-6f);
  if (strength < mind->noise_strength * left) return;
  mind->noise_position = position;
  mind->noise_strength = strength;
  mind->noise_tick = kernel->tick;
}

// Places a hostile that was heard or felt. Anything else is only a noise to look into.
void pk_sense_unseen(pk_kernel *kernel, uint32_t slot, pk_id source, vec3s position, float strength,
                     pk_news *news) {
  const pk_body *subject = pk_body_of(kernel, source);
  kernel->entities[slot].roused = true;
  if (!subject || !(subject->point.teams & pk_foes(kernel, slot))) {
    remember_noise(kernel, slot, position, strength);
    return;
  }
  const pk_contact *held = pk_mind_find(&kernel->minds[slot], source);
  if (held && held->visible) return;
  pk_contact sensed = {source,
                       position,
                       kernel->tick,
                       .hostile = true,
                       .kind = subject->kind,
                       .known = true,
                       .awareness = glm_max(held ? held->awareness : 0, strength)};
  pk_mind_admit(kernel, slot, sensed, news);
}

// The noises in earshot, the strongest first. Each distance is divided by the noise's loudness.
static uint32_t find_strongest(const pk_kernel *kernel, uint32_t slot, uint32_t teams,
                               pk_neighbour found[PK_BATCH], uint32_t *in_all) {
  const pk_body *body = &kernel->bodies[slot];
  float hearing = kernel->defs[slot].hearing, limit = hearing * hearing;
  pk_query query = {body->point.position, hearing * kernel->loudest, teams, .skip = PK_NONE};
  pk_scan scan = pk_grid_scan(&kernel->noise_grid, &query);
  uint32_t count = 0;
  do {
    for (uint32_t i = count, end = pk_scan_on(&scan, found, count); i < end; i++) {
      const pk_noise *noise = &kernel->noises.items[found[i].index];
      found[count] =
          (pk_neighbour){found[i].distance2 / (noise->loudness * noise->loudness), found[i].index};
      bool audible = (found[count].distance2 < limit) & (noise->source != body->id);
      count += audible;
      *in_all += audible;
    }
    count = pk_keep_nearest(found, count, CANDIDATES, limit);
  } while (!pk_scan_over(&scan));
  return count;
}

// Keeps the first few that are news, in the order in which they were made, so that a hostile is
// placed at its last. A hostile that is being watched is no news.
static uint32_t keep_news(pk_kernel *kernel, uint32_t slot, pk_neighbour *found, uint32_t count) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count && kept < PK_CONTACTS; i++) {
    pk_neighbour noise = found[i];
    const pk_contact *known =
        pk_mind_find(&kernel->minds[slot], kernel->noises.items[noise.index].source);
    if (known && known->visible && known->hostile) continue;
    uint32_t place = kept++;
    for (; place && found[place - 1].index > noise.index; place--) found[place] = found[place - 1];
    found[place] = noise;
  }
  return kept;
}

// A noise's strength is from 1 at its source to 0 at the edge of hearing.
static void take_in(pk_kernel *kernel, uint32_t slot, const pk_neighbour *found, uint32_t count,
                    pk_news *news) {
  if (!count) return;
  const pk_agent_def *def = &kernel->defs[slot];
  pk_mind *mind = &kernel->minds[slot];
  pk_ray rays[PK_CONTACTS];
  pk_hit hits[PK_CONTACTS];
  for (uint32_t i = 0; i < count; i++) {
    vec3s at = kernel->noises.items[found[i].index].position;
    rays[i] = (pk_ray){pk_agent_eye(kernel, slot), pk_lift(pk_flat(at), at.z + NOISE_HEIGHT)};
  }
  kernel->def.terrain.rays(kernel->def.terrain.self, rays, count, false, hits);
  // One event a listener, for the strongest, so that noises which answer noises cannot multiply.
  pk_kernel_event event = {.kind = PK_EVENT_HEARD, .agent = kernel->bodies[slot].id};
  for (uint32_t i = 0; i < count; i++) {
    const pk_noise *noise = &kernel->noises.items[found[i].index];
    float range = def->hearing * (hits[i].blocked ? def->muffle : 1),
          distance = sqrtf(found[i].distance2);
    if (distance >= range) continue;
    float strength = 1 - distance / range;
    pk_sense_unseen(kernel, slot, noise->source, noise->position, strength, news);
    if (strength <= event.strength) continue;
    event.subject = noise->source;
    event.position = noise->position;
    event.strength = strength;
    event.alarm = noise->alarm;
  }
  mind->loudest = glm_max(mind->loudest, event.strength);
  if (event.strength > 0 && news->count < PK_COUNT(news->events))
    news->events[news->count++] = event;
}

// `din` counts noises in a bucket that leaks at the agent's limit and holds a second of it. While
// that is over half full, what others do is heard only on the agent's own turns. Otherwise a battle
// would wake everyone on every tick.
void pk_listen(pk_kernel *kernel, uint32_t slot, pk_news *news) {
  pk_mind *mind = &kernel->minds[slot];
  float limit = kernel->defs[slot].din,
        din = glm_max(0, mind->din - limit * pk_age(kernel, mind->din_tick));
  uint32_t turn = kernel->turns[slot], in_all = 0;
  bool deafened = limit > 0 && din > limit / 2;
  uint32_t teams = deafened && !turn ? OVER_ANY_DIN : kernel->bodies[slot].point.teams;
  if (!(teams & kernel->noise_grid.teams)) return;
  pk_neighbour found[PK_BATCH];
  uint32_t count = find_strongest(kernel, slot, teams, found, &in_all);
  if (!count) return;
  take_in(kernel, slot, found, keep_news(kernel, slot, found, count), news);
  mind->din = glm_min(din + (float)in_all * (float)(deafened && turn ? turn : 1), limit);
  mind->din_tick = kernel->tick;
}
