#include "lasting.h"

#include <stdlib.h>
#include <string.h>

#include "common.h"
#include "event_fields.h"

bool lasting_is_changed_by(const pk_value *event) {
  static const char *const names[] = {"hint", "status", "beacon", "landing", "outcome", "portrait"};
  for (size_t i = 0; i < COUNT(names); i++)
    if (event_is(event, names[i])) return true;
  return false;
}

moment *lasting_add(lasting *lasting, double time) {
  lasting_forget_after(lasting, time);
  moment *last = lasting->count ? lasting->moments[lasting->count - 1] : NULL;
  if (last && time - last->time < MOMENT_SECONDS) return last;
  if (lasting->count == MAX_MOMENTS) {
    free(lasting->moments[0]);
    memmove(lasting->moments, lasting->moments + 1, --lasting->count * sizeof(moment *));
  }
  moment *made = lasting->moments[lasting->count++] = allocate(1, sizeof *made);
  made->time = time;
  return made;
}

const moment *lasting_at(const lasting *lasting, double time) {
  for (size_t i = lasting->count; i-- > 0;)
    if (lasting->moments[i]->time <= time) return lasting->moments[i];
  return NULL;
}

void lasting_forget_after(lasting *lasting, double time) {
  while (lasting->count && lasting->moments[lasting->count - 1]->time > time)
    free(lasting->moments[--lasting->count]);
}
