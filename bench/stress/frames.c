// Small variables behind large ones, which a back end reaches through base registers that it makes from other slots.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) static void escape(void *pointer) { __asm__ volatile("" : : "r"(pointer) : "memory"); }

#define FRAME(name, padding)                                      \
  __attribute__((noinline)) static uint64_t name(int count) {     \
    uint8_t before[4] = {0};                                      \
    union {                                                       \
      uint32_t word;                                              \
      uint8_t bytes[4];                                           \
    } cell = {0};                                                 \
    uint8_t after[4] = {0};                                       \
    char large[padding];                                          \
    uint64_t sum = 0;                                             \
    escape(before), escape(&cell), escape(after), escape(large);  \
    for (int i = 0; i < count; i++) {                             \
      if (i & 4) after[1] = before[2] = i;                          \
      if (i % 3 == 1) cell.bytes[2] = i;                          \
      sum = sum * 7 + cell.word;                                  \
    }                                                             \
    escape(before), escape(&cell), escape(after);                 \
    return sum + before[2] + after[1];                            \
  }

FRAME(small, 64)
FRAME(page, 5000)
FRAME(huge, 70000)

// Each array is freed, and its bytes are used again, while a value that was read from it is still needed.
__attribute__((noinline)) static long scopes(int length, int rare) {
  long first, second;
  {
    long cells[length];
    for (int i = 0; i < length; i++) cells[i] = i + 40;
    escape(cells);
    first = cells[3];
  }
  {
    long cells[8];
    for (int i = 0; i < 8; i++) cells[i] = i + 60;
    escape(cells);
    second = cells[2];
  }
  {
    volatile double others[length];
    for (int i = 0; i < length; i++) others[i] = -1;
  }
  return __builtin_expect(rare, 0) ? first * rare + second : 0;
}

typedef struct __attribute__((aligned(16))) {
  uint64_t low, high;
} Wide;

static _Alignas(16) char packet[48];

// The copy needs an alignment that only the test before it establishes.
__attribute__((noinline)) static uint64_t guarded(Wide *out, const int *masks, int count) {
  uint64_t sum = 0;
  for (int i = 0; i < count; i++) {
    if ((uintptr_t)(packet + 3) & masks[i]) sum += i;
    else out[i] = *(const Wide *)(packet + 3);
  }
  return sum;
}

int main(void) {
  volatile int count = 24, rare = 1;
  Wide out[24];
  int masks[24];
  memset(masks, 15, sizeof masks);
  escape(packet);
  printf("%lu %lu %lu\n", small(count), page(count), huge(count));
  printf("%ld %lu\n", scopes(count, rare), guarded(out, masks, count));
}
