// Fails allocations across a world's life. At each one that is chosen the process forks, and the
// child goes without: once, twice (so that Lua's retry fails too), or from then on.
//
// It chooses the first allocation from each place in the code, the first after a state has been
// swapped in, those while files are listed, and every STRIDE-th of the rest.
// It does so again with the stock pack, which is read from the disk, but only in new places,
// and in one of the three ways at each.
// STRIDE=1 in the environment fails them all, as `make test-memory` does. STOCK_STRIDE is the same
// for the stock pack, which has seven times as many.
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "archive.h"
#include "paths.h"
#include "still_clock.h" // or a script would be blamed for the time spent waiting on children

#define FRAMES 7 // that tell one place from another
#define PLACES 65536

static const char *const SCRIPT =
    "local bt, act = ai.bt, ai.act\n"
    "ai.behavior 'b' { bt.sequence { act.wave { times = 2 }, act.walk {} } }\n"
    "ai.action 'walk' { update = function(agent) agent:move_to { 7, 1 } end }\n"
    "ai.npc 'n' { behavior = 'b', memory = { list = { 1 } } }\n"
    "ai.npc 'foe' { behavior = 'round', kind = 'protector' }\n"
    "ai.behavior 'round' { act.round {} }\n"
    "ai.action 'round' { update = function(agent) agent:follow_route { route = 'r' } end }\n"
    "ai.hook 'h' { on = 'seen', run = function(event)\n"
    "  ai.memory.got = select(2, pcall(ai.host.echo, { event.agent, 'text' }))\n"
    "  ai.after(0.05, 'later')\n"
    "end }\n";
static const char *const LEVEL =
    "return { size = { 8, 8 }, walls = { { from = { 4, 0 }, to = { 5, 5 } } },\n"
    "  routes = { { name = 'r', points = { { 1, 7 }, { 7, 7 } } } },\n"
    "  spawns = { { npc = 'n', at = { 1, 1 } }, { npc = 'foe', at = { 3, 1 } } } }";
static const char *const STOCK_FIGHT = "ai.hook 'fight' { on = 'start', run = function()\n"
                                       "  ai.spawn { npc = 'guard', at = { 1, 5 }, facing = 0 }\n"
                                       "  ai.spawn { npc = 'player', at = { 3, 6 } }\n"
                                       "end }";
static const char *const MAP =
    "<map orientation='orthogonal' width='2' height='2' tilewidth='16' tileheight='16'>"
    "<objectgroup><object id='1' name='here' x='8' y='8'><point/></object></objectgroup></map>";

typedef struct {
  pk_world *world;
  archive archive;
  int64_t agent;
  pk_value *given, *save, *recording;
  long blocks, runs; // that are held, and that have entered

  bool stock, armed, child;
  long count, stride, refusals; // to go
  uint32_t tick;                // at the last allocation
  int tried, failed;
  const char *doing;
  bool *seen; // PLACES of them
} host;

static bool is_chosen(host *host) {
  uint32_t before = host->tick;
  bool listing = host->archive.listing;
  host->tick = host->world ? pk_world_ticks(host->world) : 0;
  if (++host->count % host->stride == 0 || (!host->stock && (host->tick < before || listing)))
    return true;
  void *frames[FRAMES] = {0};
  uintptr_t place = 0;
  backtrace(frames, FRAMES);
  for (int i = 0; i < FRAMES; i++)
    place = place * 31 + ((uintptr_t)frames[i] - (uintptr_t)frames[0]);
  bool first = !host->seen[place % PLACES];
  host->seen[place % PLACES] = true;
  return first;
}

static void branch(host *host) {
  static const long refusals[] = {1, 2, 1L << 30};
  for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
    if (host->stock && host->stride > 1 && (long)i != host->count % 3) continue;
    pid_t child = fork();
    if (!child) {
      host->child = true;
      host->refusals = refusals[i];
      static const int crashes[] = {SIGSEGV, SIGFPE, SIGBUS, SIGILL}; // which cmocka would catch
      for (size_t n = 0; n < sizeof crashes / sizeof *crashes; n++) signal(crashes[n], SIG_DFL);
      alarm(60);
      return;
    }
    int status = -1;
    waitpid(child, &status, 0);
    host->tried++;
    if (status && host->failed++ < 50)
      print_error("%s: status %#x when %ld from allocation %ld fail\n", host->doing, status,
                  refusals[i], host->count);
  }
}

static void *allocate(void *user, void *block, size_t size) {
  host *host = user;
  if (!size) {
    host->blocks -= block != NULL;
    free(block);
    return NULL;
  }
  if (host->armed && !host->child && is_chosen(host)) branch(host);
  if (host->armed && host->refusals-- > 0) return NULL;
  host->blocks += !block;
  return realloc(block, size);
}

static void echo(void *user, const pk_value *arguments, pk_call *call) {
  (void)user;
  pk_call_return(call, arguments);
}

static void enter(void *user, pk_run *run, pk_call *call) {
  (void)run, (void)call;
  ((host *)user)->runs++;
}

static pk_progress update(void *user, pk_run *run, pk_call *call) {
  (void)user, (void)call;
  return run->dt > 0 ? PK_SUCCEEDED : PK_RUNNING;
}

static void leave(void *user, pk_run *run, const char *reason) {
  (void)run, (void)reason;
  ((host *)user)->runs--;
}

static pk_result create(host *host) {
  host->archive = (archive){.files = {{"game/behaviors/a.lua", SCRIPT},
                                      {"game/levels/a.lua", LEVEL},
                                      {PK_TILED ? "game/levels/b.tmx" : "game/b.tmx", MAP},
                                      {"game/mods/m/lib/a.lua", "return 1"}}};
  if (host->stock) host->archive.files[4] = (archived){"game/behaviors/b.lua", STOCK_FIGHT};
  pk_value params = TABLE({pk_text("times"), pk_integer(1)});
  return pk_world_create(
      &(pk_config){.packs = (const char *[]){"game"},
                   .pack_count = 1,
                   .no_stock = !host->stock,
                   .watch = true,
                   .inspect = true,
                   .record = true,
                   .history_seconds = 10,
                   .functions = &(pk_function){"echo", echo, .kind = PK_EFFECT},
                   .function_count = 1,
                   .actions = &(pk_action){"wave", &params, enter, update, leave, .user = host},
                   .action_count = 1,
                   .allocate = allocate,
                   .allocate_user = host,
                   .files = archive_files(&host->archive)},
      &host->world);
}

static pk_result spawn(host *host) {
  pk_value fields = TABLE({pk_text("npc"), pk_text("n")}, {pk_text("at"), POINT(1, 3, 0)},
                          {pk_text("hosted"), pk_boolean(true)});
  pk_result result = pk_world_spawn(host->world, &fields, &host->given);
  if (!result) host->agent = host->given->as.integer;
  return result;
}

static pk_result edit_and_step(host *host) {
  host->archive.files[3].text = "return 2";
  host->archive.revision++;
  return pk_world_step(host->world, 1);
}

static pk_result build_level(host *host) {
  pk_value wall = TABLE({pk_text("from"), POINT(1, 1, 0)}, {pk_text("to"), POINT(2, 2, 0)});
  pk_value walls = TABLE({pk_integer(1), wall});
  pk_value level = TABLE({pk_text("size"), POINT(5, 5, 0)}, {pk_text("walls"), walls});
  return pk_world_build_level(host->world, &level);
}

enum { CHANGES, READS };
#define BYTES(value) (value)->as.text, (value)->size
#define CALLS(CALL)                                                                                \
  CALL(CHANGES, create(host))                                                                      \
  CALL(CHANGES, spawn(host))                                                                       \
  CALL(CHANGES, pk_world_report(world, &(pk_body_report){host->agent, .position = {1, 2, 0}}, 1))  \
  CALL(CHANGES, pk_world_step(world, 20))                                                          \
  CALL(READS, pk_world_save(world, &host->save))                                                   \
  CALL(READS, pk_world_events(world, &host->given))                                                \
  CALL(READS, pk_world_agents(world, &host->given))                                                \
  CALL(READS, pk_world_debug_draw(world, "senses paths routes", NULL, &host->given))               \
  CALL(CHANGES, pk_world_noise(world, (pk_vector){2, 2, 0}, 1, 0, false))                          \
  CALL(CHANGES, pk_world_damage(world, host->agent, 1000, 0, "club"))                              \
  CALL(CHANGES, pk_world_emit(world, "hello", NULL))                                               \
  CALL(CHANGES, pk_world_input(world, "key", &(pk_value){PK_BOOLEAN, .as.boolean = true}))         \
  CALL(CHANGES, pk_world_eval(world, "return ai.host.echo(1)", &host->given))                      \
  CALL(CHANGES, pk_world_detail(world, &(pk_detail_rule){.dormant = 2}))                           \
  CALL(CHANGES, pk_world_terrain_changed(world))                                                   \
  CALL(CHANGES, pk_world_remove(world, host->agent))                                               \
  CALL(CHANGES, pk_world_step(world, 5))                                                           \
  CALL(READS, pk_world_recording(world, &host->recording))                                         \
  CALL(CHANGES, pk_world_seek(world, 3))                                                           \
  CALL(CHANGES, edit_and_step(host))                                                               \
  CALL(CHANGES, pk_world_reload(world))                                                            \
  CALL(READS, pk_world_check(world))                                                               \
  CALL(CHANGES, pk_world_replay(world, BYTES(host->recording)))                                    \
  CALL(CHANGES, pk_world_step(world, 8))                                                           \
  CALL(CHANGES, pk_world_restore(world, BYTES(host->save)))                                        \
  CALL(CHANGES, build_level(host))                                                                 \
  CALL(CHANGES, pk_world_restart(world))

// What happens when nothing fails.
typedef struct {
  uint64_t hashes[32], hash_after_save;
  char save[32768];
  size_t save_size;
} reference;

static uint64_t go_on_from_save(host *host, const reference *expected) {
  bool ran = !pk_world_restore(host->world, expected->save, expected->save_size) &&
             !pk_world_step(host->world, 12);
  return ran ? hash_of(host->world) : 0;
}

// Even with no memory at all.
static bool ends_cleanly(host *host) {
  host->armed = host->child = true;
  host->refusals = 1L << 30;
  pk_world_destroy(host->world);
  pk_value_free(host->given);
  pk_value_free(host->save);
  pk_value_free(host->recording);
  return !host->blocks && !host->runs;
}

enum { FINE, WRONG_RESULT = 10, WRONG_STATE, NO_RECOVERY, LEAK };

// A call that succeeds has done all that it should. After one that fails the world can be stepped,
// and a save makes it whole.
static int judge(host *host, pk_result result, bool reads, int index, const reference *expected) {
  if (result && (result != PK_ERROR_MEMORY || host->given)) return WRONG_RESULT;
  if ((!result || reads) && hash_of(host->world) != expected->hashes[index]) return WRONG_STATE;
  if (result && host->world) {
    for (uint32_t cursor = 0; pk_world_next_agent(host->world, &cursor);) continue;
    pk_world_step(host->world, 7);
    if (go_on_from_save(host, expected) != expected->hash_after_save) return NO_RECOVERY;
  }
  return ends_cleanly(host) ? FINE : LEAK;
}

static void conclude(host *host, pk_result result, bool reads, int index, reference *expected) {
  host->armed = false;
  if (host->child) _exit(judge(host, result, reads, index, expected));
  if (result) fail_msg("%s: %s", host->doing, pk_world_failure(host->world));
  pk_value_free(host->given);
  host->given = NULL;
  expected->hashes[index] = hash_of(host->world);
}

static void live(host *host, reference *expected) {
  pk_world *world = NULL;
  int index = 0;
#define RUN(kind, call)                                                                            \
  host->doing = #call;                                                                             \
  host->armed = host->stride > 0;                                                                  \
  conclude(host, call, (kind) == READS, index++, expected);                                        \
  world = host->world;
  CALLS(RUN)
#undef RUN
  assert_in_range(host->save->size, 1, sizeof expected->save);
  memcpy(expected->save, host->save->as.text, expected->save_size = host->save->size);
  expected->hash_after_save = go_on_from_save(host, expected);
  assert_int_not_equal(expected->hash_after_save, 0);
  assert_true(number_from(world, "return #ai.memory.got[1][2]") == 4);
  assert_true(ends_cleanly(host));
}

static void every_call_succeeds_or_says_so_and_nothing_leaks(void **state) {
  (void)state;
  static reference expected;
  static bool seen[PLACES];
  for (int stock = 0; stock < 2; stock++) {
    const char *stride = getenv(stock ? "STOCK_STRIDE" : "STRIDE");
    host unhindered = {.stock = stock}, hindered = {.stock = stock, .seen = seen};
    hindered.stride = stride ? strtol(stride, NULL, 10) : stock ? 9973 : 997;
    live(&unhindered, &expected);
    live(&hindered, &expected);
    print_message("%d runs, over %ld allocations\n", hindered.tried, hindered.count);
    assert_int_equal(hindered.failed, 0);
    assert_true(hindered.tried > (stock ? 20 : 100));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_call_succeeds_or_says_so_and_nothing_leaks)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
