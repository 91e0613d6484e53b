// Poses through picket.h, checked with quaternion arithmetic of its own in double precision.
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "bindings/picket.h"

#define DEGREE (3.14159265358979323846 / 180)
#define BONES 6

static const pk_quaternion identity = {1, 0, 0, 0};

static pk_quaternion times(pk_quaternion a, pk_quaternion b) {
  return (pk_quaternion){
      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

static pk_quaternion undone(pk_quaternion q) { return (pk_quaternion){q.w, -q.x, -q.y, -q.z}; }

static pk_quaternion turned(pk_quaternion q, double x, double y, double z) {
  return times(times(q, (pk_quaternion){0, x, y, z}), undone(q));
}

static pk_quaternion euler(double yaw, double pitch, double roll) {
  pk_quaternion z = {cos(yaw * DEGREE / 2), 0, 0, sin(yaw * DEGREE / 2)};
  pk_quaternion y = {cos(pitch * DEGREE / 2), 0, -sin(pitch * DEGREE / 2), 0};
  return times(times(z, y), (pk_quaternion){cos(roll * DEGREE / 2), sin(roll * DEGREE / 2), 0, 0});
}

static double tilt(pk_quaternion pose, pk_quaternion rest) {
  return asin(turned(times(pose, undone(rest)), 0, 1, 0).z) / DEGREE;
}

static double gaze_error(pk_quaternion pose, pk_quaternion rest, double yaw, double pitch) {
  pk_quaternion seen =
      turned(times(undone(euler(yaw, pitch, 0)), times(pose, undone(rest))), 1, 0, 0);
  return atan2(hypot(seen.y, seen.z), seen.x) / DEGREE;
}

static double within(uint64_t *seed, double most) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return most * ((double)(*seed >> 11) * 0x1p-52 - 1);
}

static pk_quaternion random_turn(uint64_t *seed, double most) {
  double yaw = within(seed, most), pitch = within(seed, most);
  return euler(yaw, pitch, within(seed, most));
}

static void the_reference_rig_gives_the_reference_rotations(void **state) {
  (void)state;
  const pk_bone bones[] = {{euler(0, -25, 0), .weight = 0.25},
                           {euler(0, 10, 0), .weight = 0.35},
                           {euler(0, 15, 0), .weight = 0.4}};
  const pk_quaternion expected[] = {{.979906, -.019856, .150822, .129007},
                                    {.967563, -.022998, -.174964, .180779},
                                    {.951121, .059050, -.228344, .199350}};
  pk_quaternion locals[3];
  assert_true(pk_neck_pose(bones, 3, 60, 30, 0, locals));
  for (int i = 0; i < 3; i++) {
    assert_float_equal(locals[i].w, expected[i].w, 2e-6);
    assert_float_equal(locals[i].x, expected[i].x, 2e-6);
    assert_float_equal(locals[i].y, expected[i].y, 2e-6);
    assert_float_equal(locals[i].z, expected[i].z, 2e-6);
  }
}

static void no_rig_is_tilted_and_every_gaze_is_true(void **state) {
  (void)state;
  for (int animated = 0; animated < 2; animated++) {
    uint64_t seed = 1;
    double worst_tilt = 0, worst_gaze = 0;
    for (size_t rig = 0; rig < 10000; rig++) {
      size_t count = 1 + rig % BONES;
      pk_bone bones[BONES] = {0};
      for (size_t i = 0; i < count; i++) {
        bones[i].rest = random_turn(&seed, 180);
        bones[i].weight = i + 1 < count && rig % 5 == i ? 0 : 1.01 + within(&seed, 1);
        if (animated) bones[i].animated = times(bones[i].rest, random_turn(&seed, 8));
      }
      double yaw = within(&seed, 90), pitch = within(&seed, animated ? 35 : 80);
      pk_quaternion locals[BONES], rest = identity, base = identity, pose = identity;
      assert_true(pk_neck_pose(bones, count, yaw, pitch, animated, locals));
      for (size_t i = 0; i < count; i++) {
        rest = times(rest, bones[i].rest);
        base = animated ? times(base, bones[i].animated) : rest;
        pose = times(pose, locals[i]);
        worst_tilt = fmax(worst_tilt, fabs(tilt(pose, rest) - tilt(base, rest)));
      }
      worst_gaze = fmax(worst_gaze, gaze_error(pose, rest, yaw, pitch));
    }
    print_message("%s rigs: worst added tilt %.5f, worst gaze error %.5f degrees\n",
                  animated ? "animated" : "still", worst_tilt, worst_gaze);
    assert_true(worst_tilt < 0.01 && worst_gaze < 0.01);
  }
}

static void no_look_leaves_the_animation_as_it_is(void **state) {
  (void)state;
  pk_bone bone = {euler(10, 20, 30), euler(25, 5, 40), 1};
  pk_quaternion local;
  assert_true(pk_neck_pose(&bone, 1, 0, 0, 0, &local));
  assert_float_equal(fabs(times(local, undone(bone.animated)).w), 1, 1e-6);
  assert_false(pk_neck_pose(&bone, 1, NAN, 0, 0, &local));
  assert_false(pk_neck_pose(&(pk_bone){identity, .weight = 0}, 1, 0, 0, 0, &local));
  assert_false(pk_neck_pose(&(pk_bone){.weight = 1}, 1, 0, 0, 0, &local));
}

#define TICKS 400
#define WALKERS 200

typedef struct {
  pk_world *world;
  pk_pose truth[TICKS + 1];
  atomic_bool done;
  atomic_uint tick_read;
  int torn;
} show;

static pk_world *open_crowd(uint32_t threads) {
  pk_world *world;
  pk_value *results;
  assert_int_equal(pk_world_create(&(pk_config){.threads = threads, .no_weapons = true}, &world),
                   PK_SUCCESS);
  assert_int_equal(
      pk_world_eval(world, "ai.spawn { npc = 'guard', at = { 5, 5 } }; ai.noise { at = { 1, 9 } }",
                    &results),
      PK_SUCCESS);
  pk_value_free(results);
  return world;
}

// The crowd grows as it goes, so that the buffers move under the reader.
static void step_crowd(pk_world *world, int tick) {
  pk_value *results = NULL;
  if (tick <= WALKERS)
    assert_int_equal(
        pk_world_eval(world, "ai.spawn { npc = 'civilian', at = { 60, 60 } }", &results),
        PK_SUCCESS);
  pk_value_free(results);
  assert_int_equal(pk_world_step(world, 1), PK_SUCCESS);
}

static void *animate(void *user) {
  show *show = user;
  for (pk_pose pose; !show->done;) {
    if (!pk_world_pose(show->world, 1, &pose)) continue;
    const pk_pose *truth = &show->truth[pose.tick];
    show->torn += pose.position.x != truth->position.x || pose.facing != truth->facing ||
                  pose.head_yaw != truth->head_yaw || pose.eye_yaw != truth->eye_yaw;
    show->tick_read = pose.tick;
  }
  return NULL;
}

static void another_thread_reads_whole_poses_during_steps(void **state) {
  (void)state;
  static show show;
  pk_world *alone = open_crowd(1);
  for (int tick = 1; tick <= TICKS; tick++) {
    step_crowd(alone, tick);
    assert_true(pk_world_pose(alone, 1, &show.truth[tick]));
  }
  assert_false(pk_world_pose(alone, 1 + (1 << 20), &show.truth[0]));
  pk_world_destroy(alone);
  assert_true(show.truth[20].head_yaw != show.truth[21].head_yaw);

  show.world = open_crowd(2);
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, animate, &show), 0);
  for (int tick = 1; tick <= TICKS; tick++) {
    step_crowd(show.world, tick);
    while (tick % 20 == 0 && show.tick_read != (unsigned)tick) continue;
  }
  show.done = true;
  pthread_join(thread, NULL);
  pk_world_destroy(show.world);
  assert_int_equal(show.torn, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_reference_rig_gives_the_reference_rotations),
      cmocka_unit_test(no_rig_is_tilted_and_every_gaze_is_true),
      cmocka_unit_test(no_look_leaves_the_animation_as_it_is),
      cmocka_unit_test(another_thread_reads_whole_poses_during_steps)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
