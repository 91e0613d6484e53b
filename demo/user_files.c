#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700

#include "user_files.h"

#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>

#include "common.h"

bool user_file(char *path, size_t size, const char *game_folder, const char *ending) {
  char *folder = SDL_GetPrefPath("", "picket");
  if (!folder) return false;
  char *resolved = realpath(game_folder, NULL);
  const char *game = resolved ? resolved : game_folder;
  snprintf(path, size, "%s%.64s-%08x.%s", folder, file_name(game), (unsigned)hash_text(game),
           ending);
  free(resolved);
  SDL_free(folder);
  return true;
}
