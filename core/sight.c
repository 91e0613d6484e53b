// One agent's look around.
#include "senses.h"

// The nearest of these many hostiles are tried, since some will be hidden.
#define HOSTILE_CANDIDATES 32
// Whoever is in sight stays so this far outside the cone, so that its edge does not flicker.
#define EXTRA_VIEW 10.0f

static float cosine_of(float width) { return width >= 360 ? -1 : cosf(glm_rad(width / 2)); }

static bool in_view(const pk_query *view, vec3s point) {
  vec3s offset = glms_vec3_sub(point, view->center);
  return glms_vec3_norm2(offset) <= view->radius * view->radius &&
         pk_in_cone(pk_flat(offset), view->forward, view->cosine);
}

static pk_query view_of(const pk_kernel *kernel, uint32_t slot) {
  const pk_agent_def *def = &kernel->defs[slot];
  return (pk_query){.center = kernel->bodies[slot].point.position,
                    .radius = def->sight,
                    .skip = slot,
                    .forward = pk_heading(kernel->movers[slot].facing),
                    .cosine = cosine_of(def->field_of_view)};
}

bool pk_agent_sees(const pk_kernel *kernel, uint32_t slot, vec3s point, uint32_t tag) {
  pk_query view = view_of(kernel, slot);
  if (!in_view(&view, point)) return false;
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

static void review_contacts(pk_kernel *kernel, uint32_t slot, pk_query view, pk_news *news) {
  const pk_agent_def *def = &kernel->defs[slot];
  pk_mind *mind = &kernel->minds[slot];
  view.radius = def->sight > 0 ? glm_max(def->sight, def->lose_sight) : 0;
  view.cosine = cosine_of(def->field_of_view + 2 * EXTRA_VIEW);
  pk_ray rays[PK_CONTACTS];
  pk_hit hits[PK_CONTACTS];
  uint32_t subjects[PK_CONTACTS], ray_of[PK_CONTACTS], count = 0;
  for (uint32_t i = 0; i < mind->count; i++) {
    uint32_t subject = subjects[i] = pk_agent_slot(kernel, mind->contacts[i].subject);
    bool held = subject != PK_NONE && mind->contacts[i].visible &&
                in_view(&view, kernel->bodies[subject].point.position);
    ray_of[i] = held ? count : PK_NONE;
    if (held) rays[count++] = (pk_ray){pk_agent_eye(kernel, slot), pk_agent_eye(kernel, subject)};
  }
  if (count) kernel->def.terrain.rays(kernel->def.terrain.self, rays, count, false, hits);
  for (uint32_t i = mind->count; i--;) {
    pk_contact *contact = &mind->contacts[i];
    if (subjects[i] == PK_NONE || (contact->visible && kernel->entities[subjects[i]].dead)) {
      pk_mind_drop(kernel, slot, contact, news);
    } else if (ray_of[i] != PK_NONE && !hits[ray_of[i]].blocked) {
      refresh(kernel, slot, contact, subjects[i], news);
    } else if (contact->visible) {
      contact->visible = false;
      pk_mind_tell(kernel, slot, PK_EVENT_LOST, contact, news);
    } else if (pk_age(kernel, contact->tick) > def->memory) {
      pk_mind_drop(kernel, slot, contact, news);
    }
  }
}

static void look_for(pk_kernel *kernel, uint32_t slot, const pk_query *view, bool hostile,
                     pk_news *news) {
  pk_neighbour found[HOSTILE_CANDIDATES];
  uint32_t count =
      pk_grid_nearest(&kernel->grid, view, found, hostile ? HOSTILE_CANDIDATES : PK_CONTACTS);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t subject = found[i].index;
    pk_contact contact = {pk_agent_id(kernel, subject), kernel->bodies[subject].point.position,
                          kernel->tick, true, hostile};
    const pk_contact *known = pk_mind_find(&kernel->minds[slot], contact.subject);
    if (known && known->visible) continue;
    if (!known && !pk_mind_has_room(kernel, slot, &contact)) break;
    if (!pk_clear_line(kernel, pk_agent_eye(kernel, slot), pk_agent_eye(kernel, subject))) continue;
    pk_mind_admit(kernel, slot, contact, news);
    pk_mind_tell(kernel, slot, PK_EVENT_SEEN, &contact, news);
  }
}

void pk_look(pk_kernel *kernel, uint32_t slot, pk_news *news) {
  pk_mind *mind = &kernel->minds[slot];
  if (pk_age(kernel, mind->noise_tick) > kernel->defs[slot].memory) mind->noise_strength = 0;
  pk_query view = view_of(kernel, slot);
  review_contacts(kernel, slot, view, news);
  if (view.radius == 0) return;
  view.teams = kernel->hostile[kernel->defs[slot].team] & PK_THE_LIVING;
  look_for(kernel, slot, &view, true, news);
  view.teams ^= PK_THE_LIVING;
  look_for(kernel, slot, &view, false, news);
}
