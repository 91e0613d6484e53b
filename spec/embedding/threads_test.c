// A crowd that sees, hears, fights and walks gives one hash, however many threads share the work.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "bindings/picket.h"

static const char *const CROWD =
    "for i = 1, 500 do\n"
    "  local npc = (i % 2 == 0 and 'red' or 'blue') .. (i % 4 < 2 and '_marcher' or '_fighter')\n"
    "  ai.spawn { npc = npc, at = { 60 * ai.random(), 60 * ai.random() }, facing = i }\n"
    "  if i % 20 == 0 then ai.spawn { prefab = 'crate', at = { 60 * ai.random(), 60 * ai.random() "
    "} } end\n"
    "end";

static pk_value *hash_on(uint32_t threads) {
  pk_world *world;
  pk_value *hash, *errors;
  pk_config config = {.packs = (const char *[]){"demo/crowd"},
                      .pack_count = 1,
                      .level = "empty",
                      .tick_rate = 30,
                      .threads = threads};
  assert_int_equal(pk_world_create(&config, &world), PK_SUCCESS);
  assert_int_equal(pk_world_eval(world, CROWD, NULL), PK_SUCCESS);
  assert_int_equal(pk_world_step(world, 50), PK_SUCCESS);
  assert_int_equal(pk_world_errors(world, &errors), PK_SUCCESS);
  assert_int_equal(pk_value_length(errors), 0);
  assert_int_equal(pk_world_hash(world, &hash), PK_SUCCESS);
  pk_value_free(errors);
  pk_world_destroy(world);
  return hash;
}

static void threads_change_nothing(void **state) {
  (void)state;
  pk_value *alone = hash_on(1);
  for (uint32_t threads = 2; threads <= 5; threads += 3) {
    pk_value *shared = hash_on(threads);
    assert_string_equal(shared->as.text, alone->as.text);
    pk_value_free(shared);
  }
  pk_value_free(alone);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(threads_change_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
