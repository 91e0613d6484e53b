// One agent's look around.
#include "senses.h"

// The nearest of these many hostiles are tried, since some will be hidden.
#define HOSTILE_CANDIDATES 32
// Whoever is in sight stays so this far outside the cone, so that its edge does not flicker.
#define EXTRA_VIEW 10.0f
#define STILL 0.2f // metres a second

static float cosine_of(float width) { return width >= 360 ? -1 : cosf(glm_rad(width / 2)); }

static bool in_view(const pk_query *view, vec3s point) {
  vec3s offset = glms_vec3_sub(point, view->center);
  return glms_vec3_norm2(offset) <= view->radius * view->radius &&
         pk_in_cone(pk_flat(offset), view->forward, view->cosine);
}

// The cone that the head points along, and the wider and shorter one around it.
typedef struct {
  pk_query center, edge;
} view;

static view view_of(const pk_kernel *kernel, uint32_t slot, bool holding) {
  const pk_agent_def *def = &kernel->defs[slot];
  float range = holding && def->sight > 0 ? glm_max(def->lose_sight / def->sight, 1) : 1;
  float width = holding ? 2 * EXTRA_VIEW : 0;
  pk_query center = {.center = kernel->bodies[slot].point.position,
                     .radius = def->sight * range,
                     .skip = slot,
                     .forward = pk_heading(pk_agent_gaze(kernel, slot)),
                     .cosine = cosine_of(def->field_of_view + width)};
  pk_query edge = center;
  edge.radius = def->peripheral_sight * range;
  edge.cosine = cosine_of(def->peripheral_view + width);
  return (view){center, edge};
}

static bool covers(const view *view, vec3s point) {
  return in_view(&view->center, point) || in_view(&view->edge, point);
}

bool pk_agent_sees(const pk_kernel *kernel, uint32_t slot, vec3s point, uint32_t tag) {
  view view = view_of(kernel, slot, false);
  if (!covers(&view, point)) return false;
  pk_hit hit;
  kernel->def.terrain.rays(kernel->def.terrain.self, &(pk_ray){pk_agent_eye(kernel, slot), point},
                           1, tag != 0, &hit);
  return !hit.blocked || (tag && hit.tag == tag);
}

static void refresh(pk_kernel *kernel, uint32_t slot, pk_contact *contact, uint32_t subject,
                    pk_news *news) {
  contact->position = kernel->bodies[subject].point.position;
  contact->tick = kernel->tick;
  bool hostile = pk_hostile(kernel, slot, kernel->defs[subject].team),
       turned = hostile && !contact->hostile;
  contact->hostile = hostile;
  if (turned) pk_mind_tell(kernel, slot, PK_EVENT_SEEN, contact, news);
}

static float look_seconds(const pk_kernel *kernel, uint32_t slot) {
  return (float)kernel->defs[slot].period * kernel->dt;
}

// False once a contact out of sight is forgotten, or nothing is left of a glimpse. One that was
// noticed is seen again at once.
static bool linger(const pk_kernel *kernel, uint32_t slot, pk_contact *contact) {
  if (!contact->glimpsed && contact->awareness < 1)
    contact->awareness =
        glm_max(0, contact->awareness - kernel->defs[slot].fade * look_seconds(kernel, slot));
  contact->glimpsed = false;
  return (contact->known || contact->awareness > 0) &&
         pk_age(kernel, contact->tick) <= kernel->defs[slot].memory;
}

static void review_contacts(pk_kernel *kernel, uint32_t slot, pk_news *news) {
  pk_mind *mind = &kernel->minds[slot];
  if (!mind->count) return;
  view view = view_of(kernel, slot, true);
  pk_ray rays[PK_CONTACTS];
  pk_hit hits[PK_CONTACTS];
  uint32_t subjects[PK_CONTACTS], ray_of[PK_CONTACTS], count = 0;
  for (uint32_t i = 0; i < mind->count; i++) {
    uint32_t subject = subjects[i] = pk_agent_slot(kernel, mind->contacts[i].subject);
    bool held = subject != PK_NONE && mind->contacts[i].visible &&
                covers(&view, kernel->bodies[subject].point.position);
    ray_of[i] = held ? count : PK_NONE;
    if (held) rays[count++] = (pk_ray){pk_agent_eye(kernel, slot), pk_agent_eye(kernel, subject)};
  }
  if (count) kernel->def.terrain.rays(kernel->def.terrain.self, rays, count, false, hits);
  for (uint32_t i = mind->count; i--;) {
    pk_contact *contact = &mind->contacts[i];
    bool gone = subjects[i] == PK_NONE || (contact->visible && kernel->entities[subjects[i]].dead);
    if (gone || (!contact->visible && !linger(kernel, slot, contact))) {
      pk_mind_drop(kernel, slot, contact, news);
    } else if (ray_of[i] != PK_NONE && !hits[ray_of[i]].blocked) {
      refresh(kernel, slot, contact, subjects[i], news);
    } else if (contact->visible) {
      contact->visible = false;
      pk_mind_tell(kernel, slot, PK_EVENT_LOST, contact, news);
    }
  }
}

static float visibility_at(const pk_kernel *kernel, vec3s point) {
  for (uint32_t i = 0; i < kernel->volume_count; i++) {
    const pk_volume *volume = &kernel->volumes[i];
    if (pk_in_range(point.x, volume->low.x, volume->high.x) &&
        pk_in_range(point.y, volume->low.y, volume->high.y))
      return volume->visibility;
  }
  return 1;
}

// The awareness that one look at a hostile adds. The time to notice grows in step with distance.
static float awareness_of(const pk_kernel *kernel, uint32_t slot, const view *view,
                          pk_neighbour other) {
  const pk_agent_def *def = &kernel->defs[slot];
  const pk_body *body = &kernel->bodies[other.index];
  float rate = visibility_at(kernel, body->point.position);
  if (!in_view(&view->center, body->point.position)) rate *= def->peripheral_rate;
  if (kernel->entities[other.index].crouched) rate *= def->crouched_rate;
  if (glms_vec2_norm(body->velocity) < STILL) rate *= def->still_rate;
  return rate * look_seconds(kernel, slot) /
         (def->notice * sqrtf(other.distance2) / def->sight + 1e-6f);
}

// Anyone who is not hostile is noticed at once, and a fixture not at all.
static void look_for(pk_kernel *kernel, uint32_t slot, const view *view, bool hostile,
                     pk_news *news) {
  pk_query query = view->center;
  query.teams =
      (kernel->hostile[kernel->defs[slot].team] ^ (hostile ? 0 : UINT32_MAX)) & PK_THE_LIVING;
  if (hostile) query.cosine = glm_min(query.cosine, view->edge.cosine);
  pk_neighbour found[HOSTILE_CANDIDATES];
  uint32_t count =
      pk_grid_nearest(&kernel->grid, &query, found, hostile ? HOSTILE_CANDIDATES : PK_CONTACTS);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t subject = found[i].index;
    pk_contact seen = {pk_agent_id(kernel, subject),
                       kernel->bodies[subject].point.position,
                       kernel->tick,
                       .visible = true,
                       .hostile = hostile,
                       .kind = kernel->defs[subject].kind,
                       .known = true,
                       .awareness = 1};
    const pk_contact *held = pk_mind_find(&kernel->minds[slot], seen.subject);
    if (kernel->bodies[subject].fixed || (held && held->visible) ||
        (hostile && !covers(view, seen.position)))
      continue;
    if (!held && !pk_mind_has_room(kernel, slot, &seen)) break;
    if (!pk_clear_line(kernel, pk_agent_eye(kernel, slot), pk_agent_eye(kernel, subject))) continue;
    float awareness =
        hostile ? (held ? held->awareness : 0) + awareness_of(kernel, slot, view, found[i]) : 1;
    if (awareness < 1) {
      if (held && held->known) seen = *held;
      else seen.visible = seen.known = false;
      seen.glimpsed = true;
      seen.awareness = awareness;
    }
    if (awareness > 0) pk_mind_admit(kernel, slot, seen, news);
    if (seen.visible) pk_mind_tell(kernel, slot, PK_EVENT_SEEN, &seen, news);
  }
}

void pk_look(pk_kernel *kernel, uint32_t slot, pk_news *news) {
  pk_mind *mind = &kernel->minds[slot];
  if (pk_age(kernel, mind->noise_tick) > kernel->defs[slot].memory) mind->noise_strength = 0;
  review_contacts(kernel, slot, news);
  if (kernel->defs[slot].sight == 0) return;
  view view = view_of(kernel, slot, false);
  look_for(kernel, slot, &view, true, news);
  look_for(kernel, slot, &view, false, news);
}
