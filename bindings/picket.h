// Picket's embedding API.
//
// Lengths are metres, times seconds and angles degrees. X is east, Y north and Z up; a facing of 0
// is +X and positive turns left. Text is UTF-8.
//
// Worlds share nothing, so each may live on its own thread, but one world takes one call at a time.
// The library never prints, exits or aborts. Structs grow only at their end.
#ifndef PICKET_H
#define PICKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define PK_API __attribute__((visibility("default")))
#else
#define PK_API
#endif

#define PK_VERSION "0.1.0"

typedef struct pk_world pk_world;

typedef enum {
  PK_SUCCESS,
  PK_ERROR_PACK,    // the packs do not load; pk_world_errors has the reasons
  PK_ERROR_REFUSED, // the call could not be done as asked; pk_world_failure says why
  PK_ERROR_MEMORY,
} pk_result;

// Plain data: all that crosses between a host and a world.

typedef enum { PK_NIL, PK_BOOLEAN, PK_INTEGER, PK_NUMBER, PK_TEXT, PK_VECTOR, PK_TABLE } pk_type;

typedef struct {
  double x, y, z;
} pk_vector;

typedef struct pk_entry pk_entry;

typedef struct {
  const pk_entry *entries; // numbers in order first, then texts in order
  size_t count;
} pk_table;

// On the way out an agent becomes its id, and a prop its name or else its id. Tables may be shared,
// and may contain themselves.
typedef struct {
  pk_type type;
  size_t size; // of a text, in bytes; a zero follows them
  union {
    bool boolean;
    int64_t integer;
    double number;
    const char *text;
    pk_vector vector;
    const pk_table *table;
  } as;
} pk_value;

struct pk_entry {
  pk_value key, value;
};

// These take null, and give null, 0 or the fallback for what is missing or of another type.
PK_API const pk_value *pk_value_field(const pk_value *table, const char *name);
PK_API const pk_value *pk_value_item(const pk_value *list, size_t index); // from 0
PK_API size_t pk_value_length(const pk_value *list);
PK_API double pk_value_number(const pk_value *value, double fallback);
PK_API const char *pk_value_text(const pk_value *value, const char *fallback);
PK_API pk_vector pk_value_vector(const pk_value *value);
PK_API bool pk_value_true(const pk_value *value); // as Lua judges it

// A text value that borrows `text`.
PK_API pk_value pk_text(const char *text);

// Every `pk_value **` below is set to a value for the caller to free, or to null on failure. It
// outlives later calls and the world itself.
PK_API void pk_value_free(pk_value *value);

// Making and running a world.

// Zero, or null, asks for the default of any field.
typedef struct {
  const char *const *packs; // folders: the game, then mods
  size_t pack_count;
  const char *level;
  uint64_t seed;
  const char *stock_folder; // default: PICKET_STOCK in the environment, else where Picket was built
  bool no_stock;
  bool no_weapons; // attacks only leave as events, and the host reports damage
  bool watch;      // reload when files change
  bool trusted;    // no instruction budget: scripts run about twice as fast, and can hang the host
  uint32_t tick_rate;        // 60; from 1 to 1,000
  uint32_t threads;          // 1; at most 64
  uint32_t max_agents;       // 20,000; at most 1,000,000
  uint32_t max_instructions; // 2,000,000 for each call into a script; ten times that to load a file
  uint32_t path_budget;      // 4,000 search steps a tick
  // Gets what scripts log, and warnings.
  void (*log)(void *user, const char *message);
  void *log_user;
} pk_config;

PK_API pk_result pk_world_create_sized(const pk_config *config, size_t config_size,
                                       pk_world **world);

// `*world` is null only after PK_ERROR_MEMORY; destroy it in every other case. After PK_ERROR_PACK
// it stands empty and starts at the first good reload.
static inline pk_result pk_world_create(const pk_config *config, pk_world **world) {
  return pk_world_create_sized(config, sizeof *config, world);
}

PK_API void pk_world_destroy(pk_world *world);

// Why the last call that failed did. It lasts until the next one fails.
PK_API const char *pk_world_failure(const pk_world *world);

// A watching world first reloads if its files have changed, even for 0 ticks. A fault in a script
// is no failure of the step: it stops that agent or hook and shows in pk_world_errors.
PK_API pk_result pk_world_step(pk_world *world, uint32_t ticks);
PK_API uint32_t pk_world_ticks(const pk_world *world);
PK_API uint32_t pk_world_tick_rate(const pk_world *world);

// Loads every file afresh and swaps the result in, or changes nothing.
PK_API pk_result pk_world_reload(pk_world *world);
// Loads every level of every pack, not only the one in play, and changes nothing but the errors.
PK_API pk_result pk_world_check(pk_world *world);
// Starts the level again, from the same seed.
PK_API pk_result pk_world_restart(pk_world *world);

// A list of { file, line, message, traceback }: why the last reload failed, and each fault since
// the last good one.
PK_API pk_result pk_world_errors(pk_world *world, pk_value **errors);
// A list of the events since the last call, each { name, time, ... }. The newest 65,536 are kept.
PK_API pk_result pk_world_events(pk_world *world, pk_value **events);

// Sets what scripts read as ai.input(name). It holds until it is set again.
PK_API pk_result pk_world_input(pk_world *world, const char *name, const pk_value *value);
// Runs Lua in the game's pack, and gives a list of what it returned.
PK_API pk_result pk_world_eval(pk_world *world, const char *code, pk_value **results);

// Agents. `which` is an id or a name.

// Takes the table that ai.spawn does, and gives the new id.
PK_API pk_result pk_world_spawn(pk_world *world, const pk_value *spawn, pk_value **id);
// A copy of an agent's fields, or nil if there is no such agent.
PK_API pk_result pk_world_agent(pk_world *world, const pk_value *which, pk_value **agent);
PK_API pk_result pk_world_agents(pk_world *world, pk_value **agents);
// Replaces an agent with a new one as it was spawned, and gives the new id.
PK_API pk_result pk_world_reset_agent(pk_world *world, const pk_value *which, pk_value **id);

// State.

// A text of 16 hex digits that covers exactly what a save holds.
PK_API pk_result pk_world_hash(pk_world *world, pk_value **hash);
// A text of bytes that any process with the same packs can restore.
PK_API pk_result pk_world_save(pk_world *world, pk_value **save);
// On failure the world is as it was. What had to be dropped leaves as `warning` events.
PK_API pk_result pk_world_restore(pk_world *world, const void *save, size_t size);

// Drawing. None of this changes the run.

typedef struct {
  int64_t id;
  const char *name; // null if it has none
  const char *npc, *state, *weapon;
  uint32_t color; // 0xRRGGBB
  bool player, crouched, dead, faulted;
  pk_vector position, velocity, eye;
  double facing, radius, health, max_health;
  double sight, field_of_view;
  bool has_target, target_visible;
  pk_vector target; // where it was last sensed
  size_t waypoint_count;
  pk_vector waypoints[24]; // the way ahead
} pk_agent_view;

// Each agent in turn, from a cursor of 0; null after the last. A view lasts until the next call.
PK_API const pk_agent_view *pk_world_next_agent(pk_world *world, uint32_t *cursor);

// The level as it stands: { name, size, obstacles, routes, markers, volumes }. An obstacle is
// { points, height, solid, door, color, name, prefab }; a route is { name, kind, loop, points },
// its points half a metre apart along the curve.
PK_API pk_result pk_world_level(pk_world *world, pk_value **level);
// Changes whenever pk_world_level would give something new.
PK_API uint32_t pk_world_level_revision(const pk_world *world);

// The fraction of the way from one point to the other at which an obstacle stops a ray, or 1.
PK_API double pk_world_ray(const pk_world *world, pk_vector from, pk_vector to);

// { seconds = { index, senses, events, think, paths, move }, ticks, script_bytes,
// script_bytes_allocated }. All but `script_bytes` add up from the world's creation.
PK_API pk_result pk_world_stats(pk_world *world, pk_value **stats);

#ifdef __cplusplus
}
#endif

#endif
