#include "tiled_library.h"

#include <dlfcn.h>
#include <string.h>

#ifdef __APPLE__
#define FILE_OF(name, version) "lib" name "." version ".dylib"
#else
#define FILE_OF(name, version) "lib" name ".so." version
#endif

int pk_open_library(lua_State *state, pk_library library, const char *const *names,
                    void *pointers) {
  static const char *const files[] = {[PK_EXPAT] = FILE_OF("expat", "1"),
                                      [PK_JANSSON] = FILE_OF("jansson", "4"),
                                      [PK_ZLIB] = FILE_OF("z", "1"),
                                      [PK_ZSTD] = FILE_OF("zstd", "1")};
  // It is never unloaded, so opening it again is only a look-up and worlds need share no handle.
  void *handle = dlopen(files[library], RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE), *found = handle;
  for (size_t i = 0; found && names[i]; i++) {
    found = dlsym(handle, names[i]);
    memcpy((char *)pointers + i * sizeof found, &found, sizeof found);
  }
  if (handle) dlclose(handle);
  if (found) return 0;
  lua_pushnil(state);
  lua_pushfstring(state, "reading it needs the library %s, which is not installed", files[library]);
  return 2;
}
