// `ai.host.store`: a game's database, one whole transaction a call. docs/lending.md describes it.
#ifndef DEMO_STORE_H
#define DEMO_STORE_H

#include "bindings/picket.h"

typedef struct store store;

// With a null path it is kept in memory, and lost with the store. An empty path says that there is
// no data folder. No file is touched before the first call.
store *store_create(const char *path);
void store_destroy(store *store);

// Gives a new store in memory the contents of another.
bool store_copy(store *to, const store *from);

// Why a request is malformed, or null.
const char *store_refusal(const pk_value *request);
// The answer lasts until the next call. Calls in the same `tick` share a budget.
const pk_value *store_run(store *store, const pk_value *request, uint32_t tick);

#endif
