// A driver for a device whose registers sit at fixed addresses.
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#define BASE 0x1f3c7a5000ull
#define REGISTER(offset) (*(volatile uint32_t *)(BASE + (offset)))
enum { STATUS = 0, CONTROL = 4, DATA = 8, COUNT = 12, ERRORS = 0x40, CLOCK = 0x804 };

__attribute__((noinline)) void send(const char *text) {
  REGISTER(CONTROL) |= 1;
  for (; *text; text++) {
    if (REGISTER(STATUS) & 8) REGISTER(ERRORS) += 1;
    REGISTER(DATA) = *text;
    REGISTER(STATUS) += *text;
    REGISTER(COUNT) += 1;
  }
  REGISTER(CONTROL) &= ~1u;
}

__attribute__((noinline)) uint32_t interrupt(unsigned cause) {
  switch (cause % 4) {
  case 0: return REGISTER(CLOCK) += 3;
  case 1: REGISTER(STATUS) ^= REGISTER(DATA); break;
  case 2: if (REGISTER(ERRORS) > REGISTER(COUNT) / 4) REGISTER(ERRORS) = 0; break;
  }
  return REGISTER(STATUS) + REGISTER(CLOCK);
}

int main(void) {
  if (mmap((void *)BASE, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) return 1;
  uint32_t sum = 0;
  for (unsigned i = 0; i < 150000; i++) {
    if (i % 4 == 0) send("all hands on deck" + i % 13);
    sum = sum * 3 + interrupt(i + (sum >> 9));
  }
  printf("%u %u\n", sum, REGISTER(COUNT));
}
