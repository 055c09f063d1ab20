/* The thread's processor time, and the process's resident memory. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static double bytes_in_use(void) {
  double pages = 0;
  FILE* statm = fopen("/proc/self/statm", "r");
  if (fscanf(statm, "%*f %lf", &pages) != 1) abort();
  fclose(statm);
  return pages * 4096;
}
