#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700

#include "testing.h"

#include <lauxlib.h>
#include <limits.h>
#include <lualib.h>
#include <stdlib.h>

#include "commands.h"
#include "common.h"
#include "paths.h"

int luaopen_picket(lua_State *state);

static void push_texts(lua_State *state, const char *const *texts, size_t count) {
  lua_newtable(state);
  for (size_t i = 0; i < count; i++) {
    lua_pushstring(state, texts[i]);
    lua_rawseti(state, -2, (lua_Integer)i + 1);
  }
}

static int run_specs(lua_State *state) {
  const options *options = lua_touserdata(state, 1);
  luaL_openlibs(state);
  luaL_requiref(state, "picket", luaopen_picket, false);
  lua_getglobal(state, "package");
  lua_pushfstring(state, "%s/demo/testing/?.lua;", PK_DATA_FOLDER);
  lua_getfield(state, -2, "path");
  lua_concat(state, 2);
  lua_setfield(state, -2, "path");
  lua_getglobal(state, "require");
  lua_pushliteral(state, "picket.runner");
  lua_call(state, 1, 1);
  char real[PATH_MAX];
  lua_pushstring(state, realpath(options->packs[0], real) ? real : options->packs[0]);
  push_texts(state, options->packs, options->pack_count);
  push_texts(state, options->settings, options->setting_count);
  lua_call(state, 3, 1);
  return 1;
}

exit_status command_test(const options *options) {
  if (!require_packs(options)) return STATUS_USAGE;
  lua_State *state = require(luaL_newstate());
  lua_pushcfunction(state, run_specs);
  lua_pushlightuserdata(state, (void *)options);
  bool ran = lua_pcall(state, 1, 1, 0) == LUA_OK, passed = ran && lua_toboolean(state, -1);
  if (!ran) fprintf(stderr, "picket: %s\n", luaL_tolstring(state, -1, NULL));
  lua_close(state);
  return passed ? STATUS_FINE : STATUS_FAULT;
}
