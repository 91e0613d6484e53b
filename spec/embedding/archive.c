#include "archive.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void list(void *user, const char *folder, void (*found)(void *, const char *),
                 void *context) {
  (void)folder;
  archive *archive = user;
  archive->listing = true;
  for (const archived *file = archive->files; file->path; file++) found(context, file->path);
  archive->listing = false;
}

static const void *read_file(void *user, const char *path, size_t *size) {
  const archived *file = ((archive *)user)->files;
  while (file->path && strcmp(file->path, path) != 0) file++;
  if (file->path) *size = strlen(file->text);
  return file->text;
}

static uint64_t revision(void *user) { return ((archive *)user)->revision; }

pk_files archive_files(archive *archive) {
  return (pk_files){list, read_file, revision, .user = archive};
}

double number_from(pk_world *world, const char *code) {
  pk_value *results;
  pk_world_eval(world, code, &results);
  double number = pk_value_number(pk_value_item(results, 0), NAN);
  pk_value_free(results);
  return number;
}

int64_t spawn_at(pk_world *world, const char *npc, pk_vector at) {
  pk_value spawn = TABLE({pk_text("npc"), pk_text(npc)}, {pk_text("at"), pk_point(at)}), *made;
  int64_t id = pk_world_spawn(world, &spawn, &made) ? 0 : made->as.integer;
  pk_value_free(made);
  return id;
}

uint64_t hash_of(pk_world *world) {
  pk_value *digits;
  pk_world_hash(world, &digits);
  uint64_t hash = strtoull(pk_value_text(digits, "0"), NULL, 16);
  pk_value_free(digits);
  return hash;
}
