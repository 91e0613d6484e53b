#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#include "platform.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>

#include "core/base.h"

#define MAX_DEPTH 16

typedef struct {
  char path[PK_MAX_PATH], real_root[PK_MAX_PATH];
  size_t root_length;
  int entries;
  void (*visit)(void *user, const pk_file *file);
  void *user;
} walk;

static double seconds(struct timespec time) {
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return seconds(now);
}

double pk_clock(void) { return read_clock(CLOCK_MONOTONIC); }

bool pk_real_folder(const char *folder, char real[PK_MAX_PATH]) {
  struct stat status;
  return realpath(folder, real) && stat(real, &status) == 0 && S_ISDIR(status.st_mode);
}

static pk_file describe(const char *path, const struct stat *status, const char *problem) {
  pk_file file = {.path = path, .problem = problem};
  if (status) {
    double facts[] = {(double)status->st_size, (double)status->st_ino,
                      (double)status->st_mtim.tv_sec, (double)status->st_mtim.tv_nsec,
                      (double)status->st_ctim.tv_nsec};
    file.signature = pk_hash(facts, sizeof facts);
    file.age = read_clock(CLOCK_REALTIME) - seconds(status->st_mtim);
  }
  return file;
}

static void report(walk *walk, const struct stat *status, const char *problem) {
  pk_file file = describe(walk->path, status, problem);
  file.relative = walk->path + walk->root_length + 1;
  walk->visit(walk->user, &file);
}

static bool leaves(const char *real_folder, const char *path) {
  char real[PK_MAX_PATH];
  size_t length = strlen(real_folder);
  return !realpath(path, real) || strncmp(real, real_folder, length) != 0 || real[length] != '/';
}

static bool leaves_pack(const walk *walk) { return leaves(walk->real_root, walk->path); }

static void report_if_map(walk *walk) {
  const char *relative = walk->path + walk->root_length + 1, *ending = strrchr(relative, '.');
  if (ending && strncmp(relative, "levels/", 7) == 0 &&
      (strcasecmp(ending, ".tmx") == 0 || strcasecmp(ending, ".tmj") == 0))
    walk->visit(walk->user, &(pk_file){walk->path, relative, .map = true});
}

static void walk_entry(walk *walk, const char *name, int depth);

static void walk_folder(walk *walk, int depth) {
  DIR *folder = depth < MAX_DEPTH ? opendir(walk->path) : NULL;
  if (!folder) {
    report(walk, NULL,
           depth < MAX_DEPTH ? "this folder cannot be read" : "folders nest more than 16 deep");
    return;
  }
  for (struct dirent *entry; walk->entries <= PK_MAX_PACK_ENTRIES && (entry = readdir(folder));)
    if (entry->d_name[0] != '.' && entry->d_name[0] != '#')
      walk_entry(walk, entry->d_name, depth + 1);
  closedir(folder);
}

static void walk_entry(walk *walk, const char *name, int depth) {
  size_t length = strlen(walk->path), size = strlen(name);
  if (length + size + 2 > sizeof walk->path) return;
  walk->path[length] = '/';
  memcpy(walk->path + length + 1, name, size + 1);
  bool lua = size > 4 && strcasecmp(name + size - 4, ".lua") == 0;
  struct stat status;
  bool found = lstat(walk->path, &status) == 0, link = found && S_ISLNK(status.st_mode);
  if (link) found = stat(walk->path, &status) == 0;
  if (++walk->entries > PK_MAX_PACK_ENTRIES)
    report(walk, NULL, "the pack has more than 10,000 files");
  else if (link && (found ? lua || S_ISDIR(status.st_mode) : lua) && leaves_pack(walk))
    report(walk, NULL, "this is a link that does not lead to something inside the pack");
  else if (found && S_ISDIR(status.st_mode)) walk_folder(walk, depth);
  else if (found && lua)
    report(walk, &status, S_ISREG(status.st_mode) ? NULL : "this is not a regular file");
  else if (found) report_if_map(walk);
  walk->path[length] = '\0';
}

bool pk_walk_pack(const char *folder, void (*visit)(void *user, const pk_file *file), void *user) {
  static const char *const parts[] = {"pack.lua", "behaviors", "profiles", "levels", "lib"};
  walk walk = {.root_length = strlen(folder), .visit = visit, .user = user};
  if (walk.root_length >= sizeof walk.path || !pk_real_folder(folder, walk.real_root)) return false;
  memcpy(walk.path, folder, walk.root_length + 1);
  for (size_t i = 0; i < PK_COUNT(parts) && walk.entries <= PK_MAX_PACK_ENTRIES; i++)
    walk_entry(&walk, parts[i], 0);
  return true;
}

pk_file pk_find_file(const char *folder, const char *path) {
  char real[PK_MAX_PATH];
  struct stat status;
  if (stat(path, &status) != 0)
    return describe(path, NULL,
                    errno == EACCES ? "there is no permission to read this file"
                                    : "there is no such file");
  if (*folder && (!pk_real_folder(folder, real) || leaves(real, path)))
    return describe(path, NULL, "this file is outside the pack");
  return describe(path, &status, S_ISREG(status.st_mode) ? NULL : "this is not a regular file");
}

void pk_walk_mods(const char *game, void (*visit)(void *user, const char *path), void *user) {
  char path[PK_MAX_PATH];
  size_t length = (size_t)snprintf(path, sizeof path, "%s/mods/", game);
  DIR *folder = length < sizeof path ? opendir(path) : NULL;
  int count = 0;
  for (struct dirent *entry; folder && count < PK_MAX_MODS && (entry = readdir(folder));) {
    size_t size = strlen(entry->d_name) + 1;
    if (entry->d_name[0] == '.' || entry->d_name[0] == '#' || length + size > sizeof path) continue;
    memcpy(path + length, entry->d_name, size);
    visit(user, path);
    count++;
  }
  if (folder) closedir(folder);
}

char *pk_read_file(const char *path, size_t most, size_t *size, const char **problem) {
  FILE *file = fopen(path, "rb");
  *problem = !file && errno == EACCES ? "there is no permission to read this file"
                                      : "this file cannot be read";
  if (!file) return NULL;
  struct stat status;
  char *bytes = NULL;
  if (fstat(fileno(file), &status) == 0) {
    if ((uint64_t)status.st_size > most)
      *problem = most == 4u << 20 ? "this file is larger than 4 MB"
                                  : "this file is larger than max_file_bytes allows";
    else bytes = malloc((size_t)status.st_size + 1);
  }
  if (bytes) *size = fread(bytes, 1, (size_t)status.st_size, file);
  if (bytes && ferror(file)) {
    free(bytes);
    bytes = NULL;
  }
  fclose(file);
  return bytes;
}
