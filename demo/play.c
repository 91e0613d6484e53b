#include "play.h"

#include <SDL.h>
#include <string.h>

#include "commands.h"
#include "common.h"
#include "game.h"
#include "outcome.h"
#include "replay.h"
#include "report.h"
#include "screenshot.h"
#include "window.h"

#define LOG_PAUSE_MILLISECONDS 8

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
  (void)number;
  interrupted = 1;
}

// The game logs reloads itself, and the world logs warnings.
static void log_event(void *user, const pk_value *event) {
  static const char *const logged[] = {"reloaded", "reload_failed", "warning"};
  for (size_t i = 0; i < COUNT(logged); i++)
    if (strcmp(field_text(event, "name", ""), logged[i]) == 0) return;
  report_event(game_time(user), event);
}

static void run_text_log(game *game) {
  game->listener = (game_listener){game, .on_event = log_event};
  for (double before = real_time(); !game_over(game);) {
    SDL_Delay(LOG_PAUSE_MILLISECONDS);
    double now = real_time();
    game_advance(game, now - before);
    before = now;
  }
  game->listener = (game_listener){0};
}

// A replay cannot wait for a good save. The first write finds a file that cannot be written.
static bool begin(game *game, const options *options) {
  if (!game->started && options->replay) report_errors(stderr, game->world);
  if (!game->started) return !options->replay;
  return replay_begin(options, game->world) && recorder_write(&game->recorder, game->world);
}

static exit_status run(game *game, const options *options) {
  if (!begin(game, options)) return STATUS_FAULT;
  game->last_tick = pk_world_ticks(game->world) + ticks_wanted(options, game->world);
  bool written = true;
  if (options->screenshot) {
    written = screenshot_take(game, options->overlays, options->screenshot);
  } else if (options->timed && !game->started) {
    // Whoever set a time is waiting for an end that would never come.
    report_errors(stderr, game->world);
  } else if (!window_run(game, options)) {
    fprintf(stderr, "picket: no display (%s); carrying on as a text log, until Ctrl-C\n",
            SDL_GetError());
    run_text_log(game);
  }
  if (!game->started || !recorder_write(&game->recorder, game->world) || !written)
    return STATUS_FAULT;
  replay_matched(options, game->world);
  return options->timed ? outcome_write(stdout, game->world, game->failure) : STATUS_FINE;
}

exit_status command_play(const options *options) {
  // Whole lines, so that a log of many events is neither slow nor torn.
  setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
  game game = {.interrupted = &interrupted,
               .speed = 1,
               .recorder.path = options->record,
               .tracer.log = options->log};
  exit_status status = open_world(options, !options->screenshot, &game.world, &game.started);
  if (!game.world) return status;
  game.timed = options->timed || options->screenshot;
  if (!game.started && !game.timed && !options->replay)
    fputs("picket: the packs do not load; the game starts at the first good save\n", stderr);
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  signal(SIGINT, interrupt);
  signal(SIGTERM, interrupt);
  status = run(&game, options);
  SDL_Quit();
  pk_value_free(game.errors);
  pk_world_destroy(game.world);
  return status;
}
