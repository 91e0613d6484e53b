// An agent's short list of those it has sensed.
#include "senses.h"

// A newcomer must be this much nearer to take a place, or two at the same range would swap forever.
#define NEARER 0.8f

void pk_mind_tell(pk_kernel *kernel, uint32_t slot, pk_event_kind kind, const pk_contact *contact,
                  pk_news *news) {
  if (!contact->hostile || !contact->known || news->count == PK_COUNT(news->events)) return;
  news->events[news->count++] = (pk_kernel_event){.kind = kind,
                                                  .agent = pk_agent_id(kernel, slot),
                                                  .subject = contact->subject,
                                                  .position = contact->position};
  kernel->entities[slot].woken = true;
}

void pk_mind_drop(pk_kernel *kernel, uint32_t slot, pk_contact *contact, pk_news *news) {
  pk_mind *mind = &kernel->minds[slot];
  if (contact->visible) pk_mind_tell(kernel, slot, PK_EVENT_LOST, contact, news);
  pk_mind_tell(kernel, slot, PK_EVENT_FORGOTTEN, contact, news);
  *contact = mind->contacts[--mind->count];
}

static float range_to(const pk_kernel *kernel, uint32_t slot, const pk_contact *contact) {
  return glms_vec3_distance2(kernel->bodies[slot].point.position, contact->position);
}

static uint32_t class_of(const pk_contact *contact) {
  return contact->hostile * 2 + contact->visible;
}

// The place that `contact` would take, or PK_NONE.
static uint32_t place_for(const pk_kernel *kernel, uint32_t slot, const pk_contact *contact) {
  const pk_mind *mind = &kernel->minds[slot];
  if (mind->count < PK_CONTACTS) return mind->count;
  uint32_t place = PK_NONE, lowest = class_of(contact);
  float furthest = range_to(kernel, slot, contact) / (NEARER * NEARER);
  for (uint32_t i = 0; i < PK_CONTACTS; i++) {
    uint32_t class = class_of(&mind->contacts[i]);
    float range = range_to(kernel, slot, &mind->contacts[i]);
    if (class > lowest || (class == lowest && range <= furthest)) continue;
    place = i;
    lowest = class;
    furthest = range;
  }
  return place;
}

bool pk_mind_has_room(const pk_kernel *kernel, uint32_t slot, const pk_contact *contact) {
  return place_for(kernel, slot, contact) != PK_NONE;
}

pk_contact *pk_mind_admit(pk_kernel *kernel, uint32_t slot, pk_contact contact, pk_news *news) {
  pk_mind *mind = &kernel->minds[slot];
  pk_contact *kept = pk_mind_find(mind, contact.subject);
  if (!kept) {
    uint32_t place = place_for(kernel, slot, &contact);
    if (place == PK_NONE) return NULL;
    if (place < mind->count) pk_mind_drop(kernel, slot, &mind->contacts[place], news);
    kept = &mind->contacts[mind->count++];
  }
  *kept = contact;
  return kept;
}

const pk_contact *pk_agent_contact(const pk_kernel *kernel, uint32_t slot, pk_id subject) {
  return pk_agent_slot(kernel, subject) == PK_NONE ? NULL
                                                   : pk_mind_find(&kernel->minds[slot], subject);
}

static bool matters_more(const pk_kernel *kernel, uint32_t slot, const pk_contact *one,
                         const pk_contact *other) {
  if (one->visible != other->visible) return one->visible;
  const uint32_t *priority = kernel->defs[slot].priority;
  if (priority[one->kind] != priority[other->kind])
    return priority[one->kind] > priority[other->kind];
  if (!one->visible && one->tick != other->tick) return one->tick > other->tick;
  return range_to(kernel, slot, one) < range_to(kernel, slot, other);
}

const pk_contact *pk_agent_target(const pk_kernel *kernel, uint32_t slot) {
  const pk_mind *mind = &kernel->minds[slot];
  const pk_contact *best = NULL;
  for (const pk_contact *contact = mind->contacts; contact < mind->contacts + mind->count;
       contact++) {
    uint32_t subject =
        contact->hostile && contact->known ? pk_agent_slot(kernel, contact->subject) : PK_NONE;
    if (subject == PK_NONE || (contact->visible && kernel->entities[subject].dead)) continue;
    if (!best || matters_more(kernel, slot, contact, best)) best = contact;
  }
  return best;
}

const pk_contact *pk_agent_suspect(const pk_kernel *kernel, uint32_t slot) {
  const pk_mind *mind = &kernel->minds[slot];
  const pk_contact *best = NULL;
  for (const pk_contact *contact = mind->contacts; contact < mind->contacts + mind->count;
       contact++)
    if (contact->hostile && contact->awareness > (best ? best->awareness : 0) &&
        contact->awareness < 1 && pk_agent_slot(kernel, contact->subject) != PK_NONE)
      best = contact;
  return best;
}

const pk_contact *pk_agent_nearest_seen(const pk_kernel *kernel, uint32_t slot, bool only_hostile) {
  const pk_mind *mind = &kernel->minds[slot];
  const pk_contact *best = NULL;
  for (const pk_contact *contact = mind->contacts; contact < mind->contacts + mind->count;
       contact++) {
    uint32_t subject = contact->visible && (contact->hostile || !only_hostile)
                           ? pk_agent_slot(kernel, contact->subject)
                           : PK_NONE;
    if (subject == PK_NONE || kernel->entities[subject].dead) continue;
    if (!best || range_to(kernel, slot, contact) < range_to(kernel, slot, best)) best = contact;
  }
  return best;
}
