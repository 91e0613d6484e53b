// The senses phase: it has each agent look and listen, and gathers the events that come of it.
#include "senses.h"

#define AT_ONCE 1024

typedef struct {
  pk_kernel *kernel;
  const uint32_t *slots;
} batch;

static bool publish(pk_kernel *kernel, const pk_news *news) {
  for (uint32_t i = 0; i < news->count; i++)
    if (!PK_PUSH(kernel->def.heap, kernel->events, news->events[i])) return false;
  return true;
}

pk_status pk_agent_inform(pk_kernel *kernel, uint32_t slot, pk_id subject, vec3s position) {
  if (!pk_sane(position)) return PK_BAD_INPUT;
  pk_news news;
  news.count = 0;
  pk_sense_unseen(kernel, slot, subject, position, 1, &news);
  return publish(kernel, &news) ? PK_OK : PK_NO_MEMORY;
}

pk_status pk_agent_hurt(pk_kernel *kernel, uint32_t slot, pk_id attacker, vec3s origin) {
  kernel->minds[slot].hurt = kernel->tick + 1;
  return pk_agent_inform(kernel, slot, attacker, origin);
}

pk_status pk_agent_forget(pk_kernel *kernel, uint32_t slot) {
  pk_news news;
  news.count = 0;
  while (kernel->minds[slot].count) pk_mind_drop(kernel, slot, kernel->minds[slot].contacts, &news);
  return publish(kernel, &news) ? PK_OK : PK_NO_MEMORY;
}

PK_PREFETCHER prefetch(const pk_kernel *kernel, uint32_t slot) {
  __builtin_prefetch(&kernel->bodies[slot]);
  __builtin_prefetch(&kernel->minds[slot].din);
  __builtin_prefetch(&kernel->defs[slot].din);
  if (!kernel->turns[slot]) return;
  pk_prefetch(&kernel->minds[slot], sizeof(pk_mind));
  pk_prefetch(&kernel->defs[slot], sizeof(pk_agent_def));
  __builtin_prefetch(&kernel->entities[slot]);
  __builtin_prefetch(&kernel->movers[slot].facing);
  __builtin_prefetch(&kernel->gazes[slot].head);
}

static void sense_range(void *context, uint32_t begin, uint32_t end) {
  const batch *batch = context;
  pk_kernel *kernel = batch->kernel;
  for (uint32_t i = begin; i < end; i++) {
    uint32_t slot = batch->slots[i];
    pk_news *news = &kernel->news.items[i];
    news->count = 0;
    if (i + PK_AHEAD < end) prefetch(kernel, batch->slots[i + PK_AHEAD]);
    if (kernel->turns[slot]) pk_look(kernel, slot, news);
    if (kernel->noises.count) pk_listen(kernel, slot, news);
  }
}

pk_status pk_kernel_sense(pk_kernel *kernel) {
  pk_kernel_index(kernel);
  uint32_t count = pk_take_turns(kernel, kernel->noises.count);
  if (!PK_RESERVE(kernel->def.heap, kernel->news,
                  kernel->slots < AT_ONCE ? kernel->slots : AT_ONCE))
    return PK_NO_MEMORY;
  pk_index_noises(kernel);
  bool fits = true;
  for (uint32_t done = 0; done < count; done += AT_ONCE) {
    uint32_t size = count - done < AT_ONCE ? count - done : AT_ONCE;
    pk_kernel_for(kernel, size, sense_range, &(batch){kernel, kernel->picked + done});
    for (uint32_t i = 0; i < size; i++) fits &= publish(kernel, &kernel->news.items[i]);
  }
  kernel->noises.count = 0;
  return fits ? PK_OK : PK_NO_MEMORY;
}
