// The guest: five small workloads for a bare RV32IM machine. It prints a checksum for each through Linux's write and
// exit calls, so QEMU runs it too. build.sh compiles it to program.elf.
#include <stdint.h>

static int32_t system_call(int32_t number, int32_t first, const void *second, int32_t third) {
  register int32_t a0 __asm__("a0") = first;
  register const void *a1 __asm__("a1") = second;
  register int32_t a2 __asm__("a2") = third;
  register int32_t a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

static uint32_t seed = 1;

static uint32_t random_word(void) {
  seed ^= seed << 13;
  seed ^= seed >> 17;
  return seed ^= seed << 5;
}

static uint32_t primes(void) {
  enum { LIMIT = 30000 };
  static uint8_t is_composite[LIMIT];
  uint32_t sum = 0;
  for (int n = 0; n < LIMIT; n++) is_composite[n] = 0;
  for (int n = 2; n < LIMIT; n++) {
    if (is_composite[n]) continue;
    sum += n;
    for (int multiple = 2 * n; multiple < LIMIT; multiple += n) is_composite[multiple] = 1;
  }
  return sum;
}

static uint32_t crc(void) {
  uint32_t remainder = ~0u;
  for (int count = 0; count < 6000; count++) {
    remainder ^= random_word() & 0xff;
    for (int bit = 0; bit < 8; bit++) remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320 : 0);
  }
  return ~remainder;
}

static uint32_t matrix(void) {
  enum { SIDE = 36 };
  static int16_t a[SIDE][SIDE];
  static int8_t b[SIDE][SIDE];
  int64_t total = 0;
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++) a[row][column] = random_word(), b[row][column] = random_word();
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++) {
      int32_t cell = 0;
      for (int at = 0; at < SIDE; at++) cell += a[row][at] * b[at][column];
      total += (int64_t)cell * (cell / (row + 1) + cell % (column + 1));
    }
  return total ^ total >> 32;
}

static void quicksort(int32_t *low, int32_t *high) {
  while (low < high) {
    int32_t pivot = low[(high - low) / 2], *left = low, *right = high;
    while (left <= right) {
      while (*left < pivot) left++;
      while (*right > pivot) right--;
      if (left > right) break;
      int32_t swapped = *left;
      *left++ = *right;
      *right-- = swapped;
    }
    quicksort(low, right);
    low = left;
  }
}

static uint32_t sorting(void) {
  enum { COUNT = 2000 };
  static int32_t items[COUNT];
  uint32_t hash = 0;
  for (int at = 0; at < COUNT; at++) items[at] = random_word();
  quicksort(items, items + COUNT - 1);
  for (int at = 0; at < COUNT; at++) hash = hash * 31 + items[at];
  return hash;
}

static uint32_t collatz(void) {
  uint32_t steps = 0;
  for (uint32_t start = 1; start < 600; start++)
    for (uint32_t n = start; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) steps++;
  return steps;
}

static void report(const char *name, uint32_t checksum) {
  char line[32], *end = line;
  while (*name) *end++ = *name++;
  *end++ = ' ';
  for (int shift = 28; shift >= 0; shift -= 4) *end++ = "0123456789abcdef"[checksum >> shift & 15];
  *end++ = '\n';
  system_call(64, 1, line, end - line);
}

static const struct {
  const char *name;
  uint32_t (*run)(void);
} workloads[] = {{"primes", primes}, {"crc", crc}, {"matrix", matrix}, {"sorting", sorting}, {"collatz", collatz}};

void _start(void) {
  for (unsigned at = 0; at < sizeof workloads / sizeof *workloads; at++) {
    uint32_t checksum = 0;
    for (int round = 0; round < 20; round++) checksum = checksum * 33 + workloads[at].run();
    report(workloads[at].name, checksum);
  }
  system_call(93, 0, 0, 0);
}
