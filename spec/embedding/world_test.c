// picket.h from C, with no other header of the library.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "bindings/picket.h"

static void count_lines(void *user, const char *message) {
  *(int *)user += strcmp(message, "100% 2") == 0;
}

static void a_host_spawns_steps_and_reads(void **state) {
  (void)state;
  int lines = 0;
  pk_world *world;
  assert_int_equal(pk_world_create(&(pk_config){.log = count_lines, .log_user = &lines}, &world),
                   PK_SUCCESS);
  const pk_entry fields[] = {{pk_text("npc"), pk_text("player")},
                             {pk_text("at"), {PK_VECTOR, .as.vector = {5, 5, 0}}}};
  pk_value *id, *results, *agent;
  assert_int_equal(
      pk_world_spawn(world, &(pk_value){PK_TABLE, .as.table = &(pk_table){fields, 2}}, &id),
      PK_SUCCESS);
  assert_int_equal(pk_world_input(world, "move", &(pk_value){PK_VECTOR, .as.vector = {1, 0, 0}}),
                   PK_SUCCESS);
  assert_int_equal(pk_world_step(world, 60), PK_SUCCESS);

  uint32_t cursor = 0;
  const pk_agent_view *view = pk_world_next_agent(world, &cursor);
  assert_int_equal(view->id, id->as.integer);
  assert_string_equal(view->npc, "stock:player");
  assert_float_equal(view->position.x, 9, 0.1);
  assert_null(pk_world_next_agent(world, &cursor));

  assert_int_equal(pk_world_eval(world, "print('100%', 2); return 1, 'two'", &results), PK_SUCCESS);
  assert_int_equal(pk_world_agent(world, id, &agent), PK_SUCCESS);
  pk_world_destroy(world);
  assert_int_equal(lines, 1);
  assert_int_equal(pk_value_length(results), 2);
  assert_string_equal(pk_value_text(pk_value_item(results, 1), ""), "two");
  assert_float_equal(pk_value_vector(pk_value_field(agent, "position")).y, 5, 1e-6);
  pk_value_free(id);
  pk_value_free(results);
  pk_value_free(agent);
}

static void a_world_whose_packs_fail_stands_empty(void **state) {
  (void)state;
  pk_world *world;
  const char *packs[] = {"no such pack"};
  assert_int_equal(pk_world_create(&(pk_config){.packs = packs, .pack_count = 1}, &world),
                   PK_ERROR_PACK);
  assert_int_equal(pk_world_step(world, 5), PK_SUCCESS);
  assert_int_equal(pk_world_ticks(world), 0);
  pk_value *value;
  assert_int_equal(pk_world_save(world, &value), PK_ERROR_PACK);
  assert_null(value);
  assert_int_equal(pk_world_errors(world, &value), PK_SUCCESS);
  assert_string_equal(pk_value_text(pk_value_field(pk_value_item(value, 0), "file"), ""), packs[0]);
  pk_value_free(value);
  pk_world_destroy(world);
}

static void a_view_shows_the_point_that_a_follower_makes_for(void **state) {
  (void)state;
  pk_world *world;
  const char *packs[] = {"demo/compound"};
  assert_int_equal(pk_world_create(&(pk_config){.packs = packs, .pack_count = 1}, &world),
                   PK_SUCCESS);
  assert_int_equal(pk_world_step(world, 180), PK_SUCCESS);
  uint32_t cursor = 0, followers = 0;
  for (const pk_agent_view *view; (view = pk_world_next_agent(world, &cursor));) {
    assert_int_equal(view->on_route, strcmp(view->state, "patrol") == 0);
    if (!view->on_route) continue;
    double x = view->route_target.x - view->position.x, y = view->route_target.y - view->position.y;
    assert_true(x * x + y * y < 1 && x * view->velocity.x + y * view->velocity.y > 0);
    followers++;
  }
  assert_true(followers > 0);
  pk_world_destroy(world);
}

static void a_bad_setting_is_refused(void **state) {
  (void)state;
  pk_world *world;
  assert_int_equal(pk_world_create(&(pk_config){.tick_rate = 5000}, &world), PK_ERROR_REFUSED);
  assert_non_null(strstr(pk_world_failure(world), "tick_rate"));
  assert_int_equal(pk_world_reload(world), PK_ERROR_REFUSED);
  pk_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_host_spawns_steps_and_reads),
      cmocka_unit_test(a_world_whose_packs_fail_stands_empty),
      cmocka_unit_test(a_view_shows_the_point_that_a_follower_makes_for),
      cmocka_unit_test(a_bad_setting_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
