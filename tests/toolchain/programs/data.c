// Unusual kinds of data, each in a loop that has something to hoist and to merge.
#include <stdatomic.h>
#include <stdio.h>

#define APART __attribute__((noinline))
typedef unsigned long word;
typedef float floats __attribute__((vector_size(16)));
typedef int ints __attribute__((vector_size(32)));

floats weights = {0.5f, 1.5f, -2, 4};

APART int vectors(ints *restrict out, const ints *in, int count) {
  floats sum = {0};
  for (int i = 0; i < count; i++) {
    out[i & 1] += __builtin_shufflevector(*in, *in, 7, 6, 5, 4, 0, 1, 2, 3) * (ints){1, 2, 3, 4, 5, 6, 7, i};
    sum = sum * (floats){0.25f, 0.5f, 0.125f, 1} + weights;
  }
  return out[0][3] + out[1][7] + (int)(sum[0] + sum[3]);
}

atomic_ulong shared;
volatile word port;

APART word atomics(int count) {
  word sum = 0;
  for (int i = 0; i < count; i++) {
    sum += atomic_load_explicit(&shared, memory_order_acquire) + port;
    atomic_fetch_add(&shared, 0x1234567891);
    word expected = sum;
    atomic_compare_exchange_strong(&shared, &expected, 5);
    atomic_signal_fence(memory_order_seq_cst);
    port = expected ^ atomic_load_explicit(&shared, memory_order_relaxed);
    atomic_thread_fence(memory_order_seq_cst);
  }
  return sum;
}

_Thread_local word own = 11;
static _Thread_local word hidden[4];
APART void tick(void) { own += ++hidden[own & 3]; }

APART word thread_local_storage(int count) {
  word sum = 0;
  for (int i = 0; i < count; i++) {
    sum += own * hidden[1];
    if (i & 1) tick();
    sum ^= own + hidden[i & 3];
  }
  return sum;
}

struct large { word parts[5]; char flag : 3; };

APART word wide(struct large by_value, long double step, int count) {
  unsigned __int128 product = 1;
  long double sum = 0;
  for (int i = 0; i < count; i++) {
    product = product * 0xfedcba9876543211 + by_value.parts[2];
    by_value.parts[i % 5] += product >> 64;
    sum += step * 1.25L + by_value.flag;
  }
  return (word)(product >> 40) + (word)sum;
}

int main(void) {
  ints out[2] = {0}, in = {1, 2, 3, 4, 5, 6, 7, 8};
  printf("%x\n", vectors(out, &in, 21));
  printf("%lx\n", atomics(30));
  printf("%lx\n", thread_local_storage(30));
  printf("%lx\n", wide((struct large){{1, 2, 3, 4, 5}, 2}, 0.75L, 17));
}
