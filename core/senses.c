// The senses phase: who looks this tick, who hears what, and the events that come of it.
#include "senses.h"

#define LOOKS_AT_ONCE 1024
#define NOISE_HEIGHT 1.4f // a noise on the ground still carries over low cover

typedef struct {
  pk_kernel *kernel;
  const uint32_t *slots;
} looks;

static bool publish(pk_kernel *kernel, const pk_news *news) {
  for (uint32_t i = 0; i < news->count; i++)
    if (!PK_PUSH(kernel->def.heap, kernel->events, news->events[i])) return false;
  return true;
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
static void sense_unseen(pk_kernel *kernel, uint32_t slot, pk_id source, vec3s position,
                         float strength, pk_news *news) {
  uint32_t subject = pk_agent_slot(kernel, source);
  kernel->entities[slot].woken = true;
  if (subject == PK_NONE || kernel->entities[subject].dead ||
      !pk_hostile(kernel, slot, kernel->defs[subject].team)) {
    remember_noise(kernel, slot, position, strength);
    return;
  }
  const pk_contact *held = pk_mind_find(&kernel->minds[slot], source);
  if (held && held->visible) return;
  pk_contact sensed = {source,
                       position,
                       kernel->tick,
                       .hostile = true,
                       .kind = kernel->defs[subject].kind,
                       .known = true,
                       .awareness = glm_max(held ? held->awareness : 0, strength)};
  pk_mind_admit(kernel, slot, sensed, news);
}

// From 1 at the source to 0 at the edge of hearing.
static float strength_at(const pk_kernel *kernel, uint32_t slot, const pk_noise *noise,
                         float distance) {
  const pk_agent_def *def = &kernel->defs[slot];
  float range = def->hearing * noise->loudness;
  vec3s origin = pk_lift(pk_flat(noise->position), noise->position.z + NOISE_HEIGHT);
  if (distance < range && !pk_clear_line(kernel, pk_agent_eye(kernel, slot), origin))
    range *= def->muffle;
  return distance < range ? 1 - distance / range : 0;
}

static bool spread(pk_kernel *kernel, const pk_noise *noise) {
  pk_query query = {.center = noise->position,
                    .radius = kernel->keenest * noise->loudness,
                    .skip = pk_agent_slot(kernel, noise->source)};
  for (uint32_t team = 0; team < PK_TEAMS; team++)
    if (!noise->source || noise->alarm || kernel->hostile[team] >> noise->team & 1)
      query.teams |= 1u << team;
  uint32_t count = pk_grid_within(&kernel->grid, &query, kernel->found);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t slot = kernel->found[i].index;
    // A hostile that is being watched is not news.
    const pk_contact *known = pk_mind_find(&kernel->minds[slot], noise->source);
    if (known && known->visible && known->hostile) continue;
    float strength = strength_at(kernel, slot, noise, sqrtf(kernel->found[i].distance2));
    if (strength <= 0) continue;
    kernel->minds[slot].loudest = glm_max(kernel->minds[slot].loudest, strength);
    pk_news news;
    news.count = 0;
    sense_unseen(kernel, slot, noise->source, noise->position, strength, &news);
    if (strength > kernel->heard[slot].strength) kernel->heard[slot] = (pk_heard){noise, strength};
    if (!publish(kernel, &news)) return false;
  }
  return true;
}

// One event a listener, for the strongest, so that noises which answer noises cannot multiply.
static bool publish_heard(pk_kernel *kernel) {
  bool fits = true;
  for (uint32_t slot = 0; slot < kernel->slots; slot++) {
    const pk_noise *noise = kernel->heard[slot].noise;
    if (!noise) continue;
    pk_kernel_event event = {.kind = PK_EVENT_HEARD,
                             .agent = pk_agent_id(kernel, slot),
                             .subject = noise->source,
                             .position = noise->position,
                             .strength = kernel->heard[slot].strength,
                             .alarm = noise->alarm};
    kernel->heard[slot] = (pk_heard){0};
    fits &= PK_PUSH(kernel->def.heap, kernel->events, event);
  }
  return fits;
}

pk_status pk_kernel_noise(pk_kernel *kernel, pk_noise noise) {
  if (!pk_sane(noise.position) || !pk_in_range(noise.loudness, 0, PK_FAR) || noise.team >= PK_TEAMS)
    return PK_BAD_INPUT;
  return PK_PUSH(kernel->def.heap, kernel->noises, noise) ? PK_OK : PK_NO_MEMORY;
}

pk_status pk_agent_inform(pk_kernel *kernel, uint32_t slot, pk_id subject, vec3s position) {
  if (!pk_sane(position)) return PK_BAD_INPUT;
  pk_news news = {0};
  sense_unseen(kernel, slot, subject, position, 1, &news);
  return publish(kernel, &news) ? PK_OK : PK_NO_MEMORY;
}

pk_status pk_agent_hurt(pk_kernel *kernel, uint32_t slot, pk_id attacker, vec3s origin) {
  kernel->minds[slot].hurt = kernel->tick + 1;
  return pk_agent_inform(kernel, slot, attacker, origin);
}

pk_status pk_agent_forget(pk_kernel *kernel, uint32_t slot) {
  pk_news news = {0};
  while (kernel->minds[slot].count) pk_mind_drop(kernel, slot, kernel->minds[slot].contacts, &news);
  return publish(kernel, &news) ? PK_OK : PK_NO_MEMORY;
}

static void look_range(void *context, uint32_t begin, uint32_t end) {
  const looks *batch = context;
  for (uint32_t i = begin; i < end; i++) {
    batch->kernel->news.items[i].count = 0;
    pk_look(batch->kernel, batch->slots[i], &batch->kernel->news.items[i]);
  }
}

pk_status pk_kernel_sense(pk_kernel *kernel) {
  pk_kernel_index(kernel);
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < kernel->slots; slot++)
    if (pk_agent_active(kernel, slot) && pk_agent_turn(kernel, slot, kernel->defs[slot].period))
      kernel->picked[count++] = slot;
  if (!PK_RESERVE(kernel->def.heap, kernel->news,
                  kernel->slots < LOOKS_AT_ONCE ? kernel->slots : LOOKS_AT_ONCE))
    return PK_NO_MEMORY;
  bool fits = true;
  for (uint32_t done = 0; done < count; done += LOOKS_AT_ONCE) {
    uint32_t size = count - done < LOOKS_AT_ONCE ? count - done : LOOKS_AT_ONCE;
    pk_kernel_for(kernel, size, look_range, &(looks){kernel, kernel->picked + done});
    for (uint32_t i = 0; i < size; i++) fits &= publish(kernel, &kernel->news.items[i]);
  }
  for (uint32_t i = 0; i < kernel->noises.count; i++)
    fits &= spread(kernel, &kernel->noises.items[i]);
  if (kernel->noises.count) fits &= publish_heard(kernel);
  kernel->noises.count = 0;
  return fits ? PK_OK : PK_NO_MEMORY;
}
