#define _POSIX_C_SOURCE 200809L
#include "race.h"

#include <stdlib.h>
#include <time.h>

#define MOST_ROUNDS 4096

static double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double cpu_seconds(void) { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

static int ascending(const void *one, const void *other) {
  double a = *(const double *)one, b = *(const double *)other;
  return (a > b) - (a < b);
}

double percentile(double *values, int count, double share) {
  qsort(values, (size_t)count, sizeof *values, ascending);
  return values[(int)(share * (count - 1) + 0.5)];
}

static double time_round(racer racer, clockid_t clock) {
  if (racer.prepare) racer.prepare(racer.self);
  double start = seconds_on(clock);
  racer.run(racer.self);
  return seconds_on(clock) - start;
}

static timing race_on(clockid_t clock, racer ours, racer theirs, int rounds) {
  double our_times[MOST_ROUNDS], their_times[MOST_ROUNDS], speedups[MOST_ROUNDS];
  if (rounds > MOST_ROUNDS) rounds = MOST_ROUNDS;
  for (int round = 0; round < rounds; round++) {
    our_times[round] = time_round(ours, clock);
    their_times[round] = time_round(theirs, clock);
    speedups[round] = their_times[round] / our_times[round];
  }
  return (timing){percentile(our_times, rounds, 0.5), percentile(their_times, rounds, 0.5),
                  percentile(speedups, rounds, 0.5)};
}

timing race(racer ours, racer theirs, int rounds) {
  return race_on(CLOCK_THREAD_CPUTIME_ID, ours, theirs, rounds);
}

timing race_by_wall(racer ours, racer theirs, int rounds) {
  return race_on(CLOCK_MONOTONIC, ours, theirs, rounds);
}
