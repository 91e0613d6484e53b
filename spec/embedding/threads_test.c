// A crowd that sees, hears, fights and walks gives one hash, however many threads share the work.
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "archive.h"

static const char *const CROWD =
    "for i = 1, 500 do\n"
    "  local npc = (i % 2 == 0 and 'red' or 'blue') .. (i % 4 < 2 and '_marcher' or '_fighter')\n"
    "  ai.spawn { npc = npc, at = { 60 * ai.random(), 60 * ai.random() }, facing = i }\n"
    "  if i % 20 == 0 then ai.spawn { prefab = 'crate', at = { 60 * ai.random(), 60 * ai.random() "
    "} } end\n"
    "end";

static pk_value *hash_with(pk_config config, uint32_t ticks) {
  pk_world *world;
  pk_value *hash, *errors;
  config.packs = (const char *[]){"demo/crowd"};
  config.pack_count = 1;
  config.level = "empty";
  config.tick_rate = 30;
  assert_int_equal(pk_world_create(&config, &world), PK_SUCCESS);
  assert_int_equal(pk_world_eval(world, CROWD, NULL), PK_SUCCESS);
  assert_int_equal(pk_world_step(world, ticks), PK_SUCCESS);
  assert_int_equal(pk_world_errors(world, &errors), PK_SUCCESS);
  assert_int_equal(pk_value_length(errors), 0);
  assert_int_equal(pk_world_hash(world, &hash), PK_SUCCESS);
  pk_value_free(errors);
  pk_world_destroy(world);
  return hash;
}

static void threads_change_nothing(void **state) {
  (void)state;
  pk_value *alone = hash_with((pk_config){0}, 50);
  for (uint32_t threads = 2; threads <= 5; threads += 3) {
    pk_value *shared = hash_with((pk_config){.threads = threads}, 50);
    assert_string_equal(shared->as.text, alone->as.text);
    pk_value_free(shared);
  }
  pk_value_free(alone);
}

// Open ground, but for a screen along x = 30 that can be walked through.
static void screen_rays(void *user, const pk_segment *rays, size_t count, double *fractions) {
  atomic_fetch_add_explicit((atomic_long *)user, 1, memory_order_relaxed);
  for (size_t i = 0; i < count; i++)
    fractions[i] = (30 - rays[i].from.x) / (rays[i].to.x - rays[i].from.x);
}

static size_t open_path(void *user, pk_vector from, pk_vector to, double radius, pk_vector *corners,
                        size_t room) {
  (void)user, (void)radius, (void)room;
  corners[0] = from;
  corners[1] = to;
  return 2;
}

typedef struct {
  void (*task)(void *context, uint32_t begin, uint32_t end);
  void *context;
  uint32_t end;
} half;

static void *run_half(void *given) {
  const half *half = given;
  half->task(half->context, 0, half->end);
  return NULL;
}

// Unlike the pool, it is sure to use a second thread.
static void in_halves(void *user, uint32_t count, void (*task)(void *, uint32_t, uint32_t),
                      void *context) {
  (void)user;
  pthread_t thread;
  half first = {task, context, count / 2};
  assert_int_equal(pthread_create(&thread, NULL, run_half, &first), 0);
  task(context, first.end, count);
  pthread_join(thread, NULL);
}

static void a_hosts_terrain_is_asked_from_any_thread(void **state) {
  (void)state;
  atomic_long batches = 0;
  pk_config config = {.terrain = {screen_rays, open_path, .user = &batches}};
  pk_value *alone = hash_with(config, 20);
  assert_true(batches > 0);
  config.threads = 3;
  for (int i = 0; i < 2; i++, config.parallel_for = in_halves) {
    pk_value *shared = hash_with(config, 20);
    assert_string_equal(shared->as.text, alone->as.text);
    pk_value_free(shared);
  }
  pk_value_free(alone);
}

typedef struct {
  pthread_t thread;
  long blocks, left; // allocations until it has none to give
  bool refused, strayed;
} ration;

static void *allocate(void *user, void *block, size_t size) {
  ration *ration = user;
  ration->strayed |= !pthread_equal(pthread_self(), ration->thread);
  if (size && ration->left-- > 0) {
    ration->blocks += !block;
    return realloc(block, size);
  }
  ration->refused |= size > 0;
  ration->blocks -= !size && block;
  if (!size) free(block);
  return NULL;
}

// memory_test.c forks, which a pool does not survive.
static void a_pool_outlasts_a_lack_of_memory(void **state) {
  (void)state;
  ration ration = {.thread = pthread_self()};
  pk_config config = {.threads = 3, .allocate = allocate, .allocate_user = &ration};
  pk_world *world;
  for (long left = 0; left < 100; left++) {
    ration.left = left;
    assert_int_equal(pk_world_create(&config, &world), PK_ERROR_MEMORY);
    assert_true(!world && !ration.blocks);
  }
  ration.left = INT32_MAX;
  assert_int_equal(pk_world_create(&config, &world), PK_SUCCESS);
  for (int n = 0; n < 200; n++)
    assert_true(
        spawn_at(world, n % 9 ? "guard" : "player", (pk_vector){10 + n % 20, 10 + n / 20.0, 0}));
  int starved = 0;
  for (long tick = 0; tick < 30; tick++) {
    ration.left = tick * tick;
    ration.refused = false;
    pk_result result = pk_world_step(world, 1);
    assert_int_equal(result, ration.refused ? PK_ERROR_MEMORY : PK_SUCCESS);
    starved += ration.refused;
  }
  pk_world_destroy(world);
  assert_true(starved && !ration.blocks && !ration.strayed);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(threads_change_nothing),
                                     cmocka_unit_test(a_hosts_terrain_is_asked_from_any_thread),
                                     cmocka_unit_test(a_pool_outlasts_a_lack_of_memory)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
