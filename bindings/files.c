// Binds platform.h, and the host's log.
#include <stdlib.h>
#include <string.h>

#include "core/bytes.h"
#include "natives.h"
#include "world.h"

#define MAX_PACK_BYTES (64u << 20)

// The walk is first written down in C, since a Lua error must not unwind through open folders.
static void note_file(void *user, const pk_file *file) {
  pk_writer *notes = user;
  const char *problem = file->problem;
  if (!problem && notes->bytes.count > MAX_PACK_BYTES)
    problem = "the pack's scripts are larger than 64 MB in all";
  size_t size = 0;
  char *text = problem ? NULL : pk_read_file(file->path, &size, &problem);
  pk_write_text(notes, file->relative, strlen(file->relative));
  pk_write_text(notes, text ? text : problem, text ? size : strlen(problem));
  pk_write_count(notes, text != NULL);
  pk_write_count(notes, fabs(file->age) < PK_YOUNG_FILE);
  free(text);
}

static int push_files(lua_State *state) {
  pk_reader *notes = lua_touserdata(state, 1);
  lua_newtable(state);
  while (notes->left) {
    size_t name_size, size;
    const char *name = pk_read_text(notes, &name_size), *text = pk_read_text(notes, &size);
    lua_pushlstring(state, name, name_size);
    lua_newtable(state);
    lua_pushlstring(state, text, size);
    lua_setfield(state, -2, pk_read_count(notes) ? "text" : "problem");
    lua_pushboolean(state, (int)pk_read_count(notes));
    lua_setfield(state, -2, "young");
    lua_rawset(state, -3);
  }
  return 1;
}

static int read_pack(lua_State *state) {
  const char *folder = luaL_checkstring(state, 1);
  char real[PK_MAX_PATH];
  if (!pk_real_folder(folder, real)) return 0;
  lua_pushstring(state, real);
  pk_writer notes = {.heap = &pk_world_of(state)->heap};
  pk_walk_pack(folder, note_file, &notes);
  lua_pushcfunction(state, push_files);
  lua_pushlightuserdata(state, &(pk_reader){.bytes = notes.bytes.items,
                                            .left = notes.failed ? 0 : notes.bytes.count});
  int status = lua_pcall(state, 1, 1, 0);
  pk_free(notes.heap, notes.bytes.items);
  if (status || notes.failed) pk_check_status(state, PK_NO_MEMORY);
  return 2;
}

static int write_log(lua_State *state) {
  const pk_world *world = pk_world_of(state);
  const char *message = luaL_checkstring(state, 1);
  pk_charge(state, 2000 + (int64_t)lua_rawlen(state, 1));
  if (world->log && !lua_toboolean(state, 2)) world->log(world->log_user, message);
  return 0;
}

const luaL_Reg pk_file_natives[] = {{"read_pack", read_pack}, {"log", write_log}, {NULL, NULL}};
