#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700

#include "user_files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common.h"

#ifdef __APPLE__
#define DATA_IN_HOME "/Library/Application Support"
#else
#define DATA_IN_HOME "/.local/share"
#endif

static bool fits(int length, size_t size) {
  if (length >= 0 && (size_t)length < size) return true;
  errno = ENAMETOOLONG;
  return false;
}

static bool data_folder(char folder[FILENAME_MAX]) {
  const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
  bool given = data && *data;
  errno = ENOENT;
  return (given || (home && *home)) &&
         fits(snprintf(folder, FILENAME_MAX, "%s%s/picket", given ? data : home,
                       given ? "" : DATA_IN_HOME),
              FILENAME_MAX);
}

static char *resolve(const char *game_folder) {
  char *resolved = realpath(game_folder, NULL);
  return resolved ? resolved : copy_text(game_folder);
}

bool make_folders_for(const char *path) {
  char *partial = copy_text(path);
  int problem = 0;
  for (char *slash = partial; !problem && *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    if (stat(partial, &(struct stat){0}) != 0 && mkdir(partial, 0700) != 0 && errno != EEXIST)
      problem = errno;
    *slash = '/';
  }
  free(partial);
  errno = problem;
  return !problem;
}

bool user_file(char *path, size_t size, const char *game_folder, const char *ending) {
  char folder[FILENAME_MAX];
  if (!data_folder(folder)) return false;
  char *game = resolve(game_folder);
  int length = snprintf(path, size, "%s/%.64s-%08x.%s", folder, file_name(game),
                        (unsigned)hash_text(game), ending);
  free(game);
  return fits(length, size) && make_folders_for(path);
}

bool user_database(char *path, size_t size, const char *game_folder, const char *folder) {
  char usual[FILENAME_MAX];
  if (!folder && !data_folder(usual)) return false;
  folder = folder ? folder : usual;
  char *game = resolve(game_folder);
  // SQLite takes a path that starts with "file:" for a URI.
  int length =
      snprintf(path, size, "%s%s/%s.sqlite", *folder == '/' ? "" : "./", folder, file_name(game));
  free(game);
  return fits(length, size);
}
