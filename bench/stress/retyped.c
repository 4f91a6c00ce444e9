// Allocated memory that takes one type after another, and unions that are read as another type than was written.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// The load comes before the store that retypes its memory, and only a rare path needs it.
__attribute__((noinline)) static long recycle(long *as_integer, double *as_real, int rare) {
  long old = *as_integer;
  *as_real = 0.5;
  return __builtin_expect(rare, 0) ? old % (rare + 100) : 0;
}

struct Free {
  struct Free *next;
};
struct Point {
  long x, y;
};

__attribute__((noinline)) static long pool(struct Free **list, int count, int rare) {
  long sum = 0;
  for (int i = 0; i < count; i++) {
    struct Free *cell = *list, *next = cell->next;
    struct Point *point = (struct Point *)cell;
    point->x = i, point->y = 2 * i;
    if (__builtin_expect(i == rare, 0)) sum += next ? 1000 : 2000;
    sum += point->x + point->y;
    cell->next = 0;
  }
  return sum;
}

union Number {
  double real;
  uint64_t bits;
  uint32_t halves[2];
};

__attribute__((noinline)) static uint64_t pun(union Number *number, int count) {
  uint64_t sum = 0;
  for (int i = 0; i < count; i++) {
    sum = sum * 3 + number->bits;
    if (i & 2) number->real = i;
    else number->halves[1] += i;
  }
  return sum;
}

int main(void) {
  volatile int count = 10, rare = 3;
  void *memory = malloc(16);
  *(long *)memory = 77;
  printf("%ld\n", recycle(memory, memory, rare));
  struct Free *list = memory;
  list->next = 0;
  union Number number = {1};
  printf("%ld %lu\n", pool(&list, count, rare), pun(&number, count));
}
