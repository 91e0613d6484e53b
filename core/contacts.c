// An agent's short list of those it has sensed.
#include <string.h>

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
  kernel->entities[slot].roused = true;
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

pk_opening pk_mind_opening(const pk_kernel *kernel, uint32_t slot) {
  const pk_mind *mind = &kernel->minds[slot];
  if (mind->count < PK_CONTACTS) return (pk_opening){mind->count, .standing = -1};
  // The lowest standing, then the furthest, as one number: a float's bits are in its own order.
  uint64_t worst = 0;
  for (uint32_t i = 0; i < PK_CONTACTS; i++) {
    const pk_contact *contact = &mind->contacts[i];
    float range = range_to(kernel, slot, contact);
    uint32_t bits;
    memcpy(&bits, &range, sizeof bits);
    uint64_t key = (uint64_t)(3 - pk_standing(contact->hostile, contact->visible)) << 40 |
                   (uint64_t)bits << 8 | i;
    worst = key > worst ? key : worst;
  }
  uint32_t place = worst & 0xff;
  return (pk_opening){place, 3 - (int)(worst >> 40),
                      range_to(kernel, slot, &mind->contacts[place]) * NEARER * NEARER};
}

pk_contact *pk_mind_admit(pk_kernel *kernel, uint32_t slot, pk_contact contact, pk_news *news) {
  pk_mind *mind = &kernel->minds[slot];
  pk_contact *kept = pk_mind_find(mind, contact.subject);
  if (!kept) {
    pk_opening opening = pk_mind_opening(kernel, slot);
    if (range_to(kernel, slot, &contact) >=
        pk_room(opening, pk_standing(contact.hostile, contact.visible)))
      return NULL;
    if (opening.place < mind->count)
      pk_mind_drop(kernel, slot, &mind->contacts[opening.place], news);
    kept = &mind->contacts[mind->count++];
  }
  *kept = contact;
  return kept;
}

const pk_contact *pk_agent_contact(const pk_kernel *kernel, uint32_t slot, pk_id subject) {
  return pk_body_of(kernel, subject) ? pk_mind_find(&kernel->minds[slot], subject) : NULL;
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
    const pk_body *subject =
        contact->hostile && contact->known ? pk_body_of(kernel, contact->subject) : NULL;
    if (!subject || (contact->visible && subject->point.teams == PK_THE_DEAD)) continue;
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
        contact->awareness < 1 && pk_body_of(kernel, contact->subject))
      best = contact;
  return best;
}

const pk_contact *pk_agent_nearest_seen(const pk_kernel *kernel, uint32_t slot, bool only_hostile) {
  const pk_mind *mind = &kernel->minds[slot];
  const pk_contact *best = NULL;
  for (const pk_contact *contact = mind->contacts; contact < mind->contacts + mind->count;
       contact++) {
    const pk_body *subject = contact->visible && (contact->hostile || !only_hostile)
                                 ? pk_body_of(kernel, contact->subject)
                                 : NULL;
    if (!subject || subject->point.teams == PK_THE_DEAD) continue;
    if (!best || range_to(kernel, slot, contact) < range_to(kernel, slot, best)) best = contact;
  }
  return best;
}
