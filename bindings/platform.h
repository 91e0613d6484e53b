// Everything that Picket asks of the operating system, but for threads: a clock and packs' files.
#ifndef PK_PLATFORM_H
#define PK_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PK_MAX_PATH 4096
#define PK_MAX_MODS 1000

#define PK_MAX_PACK_ENTRIES 10000

typedef struct {
  const char *path;     // as it can be opened
  const char *relative; // to the pack
  const char *problem;  // why it cannot be used, or null
  uint64_t signature;   // of its size, times and identity
  double age;           // seconds since it was written
  bool map;             // a Tiled map, which is only listed: it is read if it is played
} pk_file;

// Seconds on a clock that never goes back.
double pk_clock(void);

// False unless `folder` is one.
bool pk_real_folder(const char *folder, char real[PK_MAX_PATH]);

// Visits the Lua files that a pack loads and its maps, in no set order. Hidden files and editors'
// backups are passed over. False if the folder cannot be read.
bool pk_walk_pack(const char *folder, void (*visit)(void *user, const pk_file *file), void *user);

// Has a problem unless `path` leads to a regular file inside `folder`, or anywhere if that is
// empty.
pk_file pk_find_file(const char *folder, const char *path);

// Visits what is in a game's mods/, in no set order: PK_MAX_MODS at most, and nothing hidden.
void pk_walk_mods(const char *game, void (*visit)(void *user, const char *path), void *user);

// The bytes of a file, for the caller to free; or null and why.
char *pk_read_file(const char *path, size_t most, size_t *size, const char **problem);

#endif
