#include "report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"
#include "json.h"

#define REASON_SIZE 1024

void report_place(char *place, size_t size, const pk_value *error) {
  const char *file = field_text(error, "file", "picket");
  int64_t line = field_integer(error, "line", 0);
  if (line > 0) snprintf(place, size, "%s:%" PRId64, file, line);
  else snprintf(place, size, "%s", file);
}

// Scripts choose these texts, and must not break a line or steer the terminal.
static void put_plain(FILE *file, const char *text) {
  for (; *text; text++) fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
}

void report_error(FILE *file, const pk_value *error) {
  char place[FILENAME_MAX];
  report_place(place, sizeof place, error);
  put_plain(file, place);
  fputs(": ", file);
  put_plain(file, field_text(error, "message", "unknown error"));
  fputc('\n', file);
}

void report_traceback(const pk_value *error) {
  for (const char *line = field_text(error, "traceback", ""); *line; line += *line == '\n') {
    size_t length = strcspn(line, "\n");
    fprintf(stderr, "    %.*s\n", (int)length, line);
    line += length;
  }
}

void report_errors(FILE *file, pk_world *world) {
  pk_value *errors;
  pk_world_errors(world, &errors);
  size_t count = pk_value_length(errors);
  for (size_t i = 0; i < count; i++) report_error(file, pk_value_item(errors, i));
  if (!count) report_failure(world);
  pk_value_free(errors);
}

void report_failure(const pk_world *world) {
  fprintf(stderr, "picket: %s\n", pk_world_failure(world));
}

void report_warning(const char *message) {
  fputs("picket: warning: ", stderr);
  put_plain(stderr, message);
  fputc('\n', stderr);
}

// False, with nothing written, if the event is not a callout that can be read out.
static bool put_callout(const pk_value *event) {
  const char *speaker = field_text(event, "speaker", NULL), *text = field_text(event, "text", NULL);
  if (strcmp(field_text(event, "name", ""), "callout") != 0 || !speaker || !text) return false;
  put_plain(stderr, speaker);
  fputs(pk_value_true(pk_value_field(event, "radio")) ? " (radio): \"" : ": \"", stderr);
  put_plain(stderr, text);
  fputs("\"\n", stderr);
  return true;
}

void report_event(double time, const pk_value *event) {
  fprintf(stderr, "[%7.2f] ", time);
  if (put_callout(event)) return;
  put_plain(stderr, field_text(event, "name", "?"));
  for (size_t i = 0; event->type == PK_TABLE && i < event->as.table->count; i++) {
    const pk_entry *entry = &event->as.table->entries[i];
    const char *key = pk_value_text(&entry->key, NULL);
    if (!key || strcmp(key, "name") == 0 || strcmp(key, "time") == 0) continue;
    fputc(' ', stderr);
    put_plain(stderr, key);
    fputc('=', stderr);
    const pk_value *value = &entry->value;
    if (value->type == PK_VECTOR)
      fprintf(stderr, "(%.1f, %.1f)", value->as.vector.x, value->as.vector.y);
    else if (value->type == PK_NUMBER) fprintf(stderr, "%g", value->as.number);
    else json_write(stderr, value, NULL);
  }
  fputc('\n', stderr);
}

static pk_value table_value(const pk_table *table) {
  return (pk_value){PK_TABLE, .as.table = table};
}

static void print_outcome(uint32_t ticks, const pk_value *hash, const pk_value *errors,
                          const pk_value *agents, const char *reason) {
  static const char *const lists[] = {"errors", "agents", "running", NULL};
  size_t count = pk_value_length(errors);
  pk_entry *items = allocate(count + 1, sizeof *items);
  for (size_t i = 0; i < count; i++) items[i] = errors->as.table->entries[i];
  const pk_table added = {&(pk_entry){pk_text("message"), pk_text(reason)}, 1}, none = {0};
  items[count] = (pk_entry){integer_value((int64_t)count + 1), table_value(&added)};
  const pk_table all_errors = {items, count + (*reason != 0)};
  const pk_entry fields[] = {{pk_text("ticks"), integer_value(ticks)},
                             {pk_text("hash"), hash ? *hash : (pk_value){.type = PK_NIL}},
                             {pk_text("errors"), table_value(&all_errors)},
                             {pk_text("agents"), agents ? *agents : table_value(&none)}};
  const pk_table record = {fields, COUNT(fields)};
  const pk_value outcome = table_value(&record);
  json_write(stdout, &outcome, lists);
  putchar('\n');
  free(items);
}

// The first failure is the one reported, since the later ones tend to follow from it.
static void note_failure(const pk_world *world, pk_result result, char reason[REASON_SIZE]) {
  if (result != PK_SUCCESS && !*reason)
    snprintf(reason, REASON_SIZE, "%s", pk_world_failure(world));
}

exit_status report_outcome(pk_world *world, const char *failure) {
  char reason[REASON_SIZE];
  snprintf(reason, sizeof reason, "%s", failure ? failure : "");
  pk_value *hash, *errors, *agents;
  note_failure(world, pk_world_hash(world, &hash), reason);
  note_failure(world, pk_world_errors(world, &errors), reason);
  note_failure(world, pk_world_agents(world, &agents), reason);
  print_outcome(pk_world_ticks(world), hash, errors, agents, reason);
  bool faulty = *reason || pk_value_length(errors);
  pk_value_free(hash);
  pk_value_free(errors);
  pk_value_free(agents);
  return faulty ? STATUS_FAULT : STATUS_FINE;
}
