// What picket.h promises to a program that makes mistakes, is slow, or was compiled against another
// version of it.
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "archive.h"
#include "still_clock.h"

// `world` is read after the call, which may be what sets it.
#define REFUSED(call, part)                                                                        \
  do {                                                                                             \
    assert_int_equal(call, PK_ERROR_REFUSED);                                                      \
    if (!strstr(pk_world_failure(world), part)) fail_msg("%s", pk_world_failure(world));           \
  } while (0)

static pk_world *with_a_body(int64_t *id) {
  static archive archive = {
      .files = {{"game/behaviors/a.lua", "ai.npc 'n' { behavior = 'b' }\n"
                                         "ai.behavior 'b' { ai.act.a {} }\n"
                                         "ai.action 'a' { update = function() end }"}}};
  pk_world *world;
  pk_config config = {(const char *[]){"game"}, 1, .no_stock = true, .hosted = true,
                      .files = archive_files(&archive)};
  if (pk_world_create(&config, &world)) fail_msg("%s", pk_world_failure(world));
  *id = spawn_at(world, "n", (pk_vector){1, 1, 0});
  assert_int_equal(pk_world_step(world, 1), PK_SUCCESS);
  return world;
}

static void a_null_world_is_refused(void **state) {
  (void)state;
  pk_world *world = NULL;
  pk_value *value = &(pk_value){0};
  REFUSED(pk_world_stats(world, &value), "there is no world");
  assert_null(value);
  const pk_result results[] = {pk_world_step(world, 1),       pk_world_save(world, &value),
                               pk_world_seek(world, 0),       pk_world_replay(world, "", 0),
                               pk_world_report(world, 0, 0),  pk_world_detail(world, NULL),
                               pk_world_eval(world, 0, NULL), pk_world_create(NULL, NULL)};
  for (size_t i = 0; i < sizeof results / sizeof *results; i++)
    assert_int_equal(results[i], PK_ERROR_REFUSED);
  assert_false(pk_world_ticks(world) || pk_world_tick_rate(world) ||
               pk_world_level_revision(world) || pk_world_movements(world, NULL, 0) ||
               pk_world_pose(world, 1, &(pk_pose){0}) ||
               pk_world_next_agent(world, &(uint32_t){0}));
  assert_true(pk_world_ray(world, (pk_vector){0}, (pk_vector){1, 1, 1}) == 1);
}

static void other_nulls_are_refused_and_change_nothing(void **state) {
  (void)state;
  int64_t id;
  pk_world *world = with_a_body(&id);
  uint64_t before = hash_of(world);
  pk_value none = pk_fields(NULL), hollow = pk_fields(&(pk_table){NULL, 2});
  const pk_result results[] = {
      pk_world_spawn(world, &none, NULL),        pk_world_emit(world, "a", &hollow),
      pk_world_report(world, NULL, 1),           pk_world_restore(world, NULL, 9),
      pk_world_replay(world, NULL, 9),           pk_world_debug_draw(world, NULL, NULL, NULL),
      pk_world_console(world, NULL, NULL, NULL), pk_world_complete(world, NULL, NULL),
      pk_world_breakpoint(world, NULL, NULL)};
  for (size_t i = 0; i < sizeof results / sizeof *results; i++)
    assert_int_equal(results[i], PK_ERROR_REFUSED);
  REFUSED(pk_world_eval(world, NULL, NULL), "the code cannot be null");
  REFUSED(pk_world_detail(world, &(pk_detail_rule){.focus_count = 1}), "focus is null");
  assert_int_equal(pk_world_movements(world, NULL, 5), 1);
  assert_false(pk_world_next_agent(world, NULL) || pk_world_pose(world, id, NULL) ||
               pk_neck_pose(NULL, 1, 0, 0, 0, NULL));
  assert_int_equal(hash_of(world), before);
  pk_world_destroy(world);
}

static void ignore(void *user, const pk_value *arguments, pk_call *call) {
  (void)user, (void)arguments, (void)call;
}

static void an_unsound_config_is_refused(void **state) {
  (void)state;
  pk_world *world;
  const struct {
    pk_config config;
    const char *part;
  } cases[] = {
      {{.pack_count = 1}, "pack_count"},
      {{.packs = (const char *[]){NULL, "game"}, .pack_count = 2}, "pack_count"},
      {{.setting_count = 1}, "setting_count"},
      {{.function_count = 1}, "function_count"},
      {{.action_count = 1}, "action_count"},
      {{.files.reserved[3] = &world}, "files sets a field"},
      {{.terrain.reserved[0] = &world}, "terrain sets a field"},
      {{.functions = &(pk_function){"f", ignore, .reserved[1] = &world}, .function_count = 1},
       "'f' sets a field"},
      {{.actions = &(pk_action){"a", .reserved[0] = &world}, .action_count = 1},
       "'a' sets a field"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    REFUSED(pk_world_create(&cases[i].config, &world), cases[i].part);
    REFUSED(pk_world_report(world, &(pk_body_report){.id = 1}, 1), "could not be created");
    pk_world_destroy(world);
  }
}

static void a_config_may_be_shorter_or_longer(void **state) {
  (void)state;
  pk_world *world;
  struct {
    pk_config config;
    uint64_t later;
  } given = {{.no_stock = true, .tick_rate = 30, .function_count = 1}, 0};
  assert_int_equal(pk_world_create_sized(&given.config, offsetof(pk_config, functions), &world), 0);
  assert_int_equal(pk_world_tick_rate(world), 30);
  pk_world_destroy(world);
  given.config.function_count = 0;
  assert_int_equal(pk_world_create_sized(&given.config, sizeof given, &world), PK_SUCCESS);
  pk_world_destroy(world);
  given.later = 1;
  REFUSED(pk_world_create_sized(&given.config, sizeof given, &world), "does not have");
  pk_world_destroy(world);
}

static void reports_and_movements_may_be_shorter_or_longer(void **state) {
  (void)state;
  int64_t id;
  pk_world *world = with_a_body(&id);
  int64_t other = spawn_at(world, "n", (pk_vector){3, 3, 0});
  struct {
    pk_body_report body;
    double later;
  } reports[] = {{{id, .position = {5, 6, 0}}, 0}, {{other, .position = {7, 8, 0}}, 1}};
  REFUSED(pk_world_report_sized(world, &reports->body, 2, sizeof *reports), "does not have");
  struct {
    int64_t id;
    pk_vector position;
  } shorter[3] = {[2].id = -1};
  pk_world_movements_sized(world, (pk_movement *)shorter, 3, sizeof *shorter);
  assert_true(shorter[0].position.x == 1 && shorter[1].id == other && shorter[2].id == -1);

  reports[1].later = 0;
  assert_int_equal(pk_world_report_sized(world, &reports->body, 2, sizeof *reports), PK_SUCCESS);
  shorter[1].position = (pk_vector){7, 9, 0};
  assert_int_equal(pk_world_report_sized(world, (pk_body_report *)&shorter[1], 1, sizeof *shorter),
                   PK_SUCCESS);
  struct {
    pk_movement movement;
    double later;
  } longer[] = {{.later = 1}, {.later = 1}};
  assert_int_equal(pk_world_movements_sized(world, &longer->movement, 2, sizeof *longer), 2);
  assert_true(longer[0].movement.position.y == 6 && longer[1].movement.position.y == 9);
  assert_true(longer[0].later == 0 && longer[1].later == 0);
  pk_world_destroy(world);
}

static void slow_rays(void *user, const pk_segment *rays, size_t count, double *fractions) {
  (void)user, (void)rays, (void)count;
  *fractions = 1;
  clock_seconds++;
}

static size_t slow_path(void *user, pk_vector from, pk_vector to, double radius, pk_vector *corners,
                        size_t room) {
  (void)user, (void)from, (void)radius, (void)room;
  *corners = to;
  clock_seconds++;
  return 1;
}

static void slow_log(void *user, const char *message) {
  (void)user, (void)message;
  clock_seconds++;
}

static void slow_function(void *user, const pk_value *arguments, pk_call *call) {
  ignore(user, arguments, call);
  clock_seconds++;
}

static void a_slow_host_is_no_fault_of_a_script(void **state) {
  (void)state;
  pk_world *world;
  pk_config config = {.log = slow_log,
                      .functions = &(pk_function){.name = "slow", .call = slow_function},
                      .function_count = 1,
                      .terrain = {.rays = slow_rays, .path = slow_path}};
  assert_int_equal(pk_world_create(&config, &world), PK_SUCCESS);
  if (pk_world_eval(
          world,
          "for i = 1, 200 do\n"
          "  ai.ground { 1, i } ai.find_path({ 0, 0 }, { 1, i }) ai.log(i) ai.host.slow()\n"
          "end",
          NULL))
    fail_msg("%s", pk_world_failure(world));
  assert_true(clock_seconds > 800);
  pk_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_null_world_is_refused),
      cmocka_unit_test(other_nulls_are_refused_and_change_nothing),
      cmocka_unit_test(an_unsound_config_is_refused),
      cmocka_unit_test(a_config_may_be_shorter_or_longer),
      cmocka_unit_test(reports_and_movements_may_be_shorter_or_longer),
      cmocka_unit_test(a_slow_host_is_no_fault_of_a_script)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
