// Prints what a battle comes to, for `make test-portable` to compare between two builds.
#include <inttypes.h>
#include <stdio.h>

#include "core/snapshot.h"
#include "war.h"

int main(void) {
  war war = war_new();
  war_wage(&war, 300);
  pk_writer saved = {.heap = &war.scene->heap};
  pk_snapshot_write(&war.scene->kernel, &saved);
  printf("%" PRIu32 " hits, %" PRIu32 " sheltered, hash %016" PRIx64 "\n", war.hits, war.sheltered,
         pk_hash(saved.bytes.items, saved.bytes.count));
  pk_free(saved.heap, saved.bytes.items);
  war_free(&war);
  return saved.failed;
}
