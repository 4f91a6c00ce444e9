// Vector loops with constants, for which each extension has other instructions, and a variable that lives in a
// reserved register and changes in calls.
#include <stdio.h>

#if defined RESERVED
register long depth __asm__(RESERVED);
#else
static long depth;
#endif

static float samples[203];
static double levels[203];
static unsigned codes[203];
static long total;

__attribute__((noinline)) static void transform(int count) {
  for (int i = 0; i < count; i++) samples[i] = (samples[i] + i) * 0.25f + 1.5f;
  for (int i = 0; i < count; i++) levels[i] = (levels[i] - 0.5) * 4 + samples[i];
  for (int i = 0; i < count; i++) codes[i] = ((codes[i] + i) * 12345 ^ 0x5a5a5a) & 0xff0ff;
}

__attribute__((noinline)) static void descend(void) { total = total * 3 + depth, depth += 5; }

__attribute__((noinline)) static long visit(int count) {
  long seen = 0;
#pragma nounroll
  for (int i = 0; i < count; i++) depth = 2, descend();
  for (int i = 0; i < count; i++) seen += depth * 9, descend();
  return seen;
}

int main(void) {
  volatile int count = 203;
  transform(count), transform(count);
  long outer = depth, seen = visit(count - 200);
  depth = outer;
  printf("%g %g %u %ld %ld\n", samples[150], levels[202], codes[77], total, seen);
}
