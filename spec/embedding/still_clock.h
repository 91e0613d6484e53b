// Gives the whole program, and so the library's watchdog, a clock that only the test moves.
#ifndef STILL_CLOCK_H
#define STILL_CLOCK_H

#include <time.h>

static time_t clock_seconds = 1;

int clock_gettime(clockid_t clock, struct timespec *now) { // NOLINT: it replaces the system's
  (void)clock;
  *now = (struct timespec){.tv_sec = clock_seconds};
  return 0;
}

#endif
