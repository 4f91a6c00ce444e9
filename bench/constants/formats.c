// Recognises chunks by their four-letter tags, reads digits eight at a time, and maps error codes.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define TAG(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))
#define STATUS(n) ((int32_t)(0x887a0000u + (n)))

__attribute__((noinline)) int32_t check(uint32_t tag, uint32_t size, uint32_t *seen) {
  if (size > 0x7fff0010) return STATUS(1);
  if (tag == TAG('I', 'D', 'A', 'T')) *seen += size;
  else if (tag > TAG('I', 'D', 'A', 'z') && size & 1) *seen ^= TAG('I', 'D', 'A', '0');
  else if (tag < TAG('I', 'D', 'A', 'A')) return *seen = STATUS(5), STATUS(6);
  if (*seen == (uint32_t)STATUS(5)) *seen = STATUS(9);
  return size & 2 ? STATUS(2) : 0;
}

__attribute__((noinline)) uint64_t digits(const char *text, int words) {
  uint64_t total = 0;
  for (int i = 0; i < words; i++) {
    uint64_t word;
    memcpy(&word, text + 8 * i, 8);
    if ((word + 0x4646464646464646 | word - 0x3030303030303030) & 0x8080808080808080) break;
    word = (word & 0x0f0f0f0f0f0f0f0f) * 2561 >> 8;
    word = (word & 0x00ff00ff00ff00ff) * 6553601 >> 16;
    total = total * 100000000 + ((word & 0x0000ffff0000ffff) * 42949672960001 >> 32);
  }
  return total;
}

__attribute__((noinline)) int64_t seconds(int64_t stamp, int epoch) {
  if (epoch == 0) stamp -= 2208988800;
  else if (epoch == 1) stamp -= 2208988818;
  if (stamp > 253402300799) return 253402300799 ^ stamp;
  if (stamp > 253402300000) return 253402300800 - stamp;
  return stamp < -62135596800 ? -62135596800 : stamp + 62135596801;
}

int main(void) {
  char text[40] = "314159265358979323846264338327950288419";
  uint32_t seen = 0;
  uint64_t sum = 0;
  for (unsigned i = 0; i < 80000; i++) {
    sum += check(TAG('I', 'D', 'A', 48 + i % 80), i * 77, &seen);
    sum += digits(text + i % 7, 1 + i % 4);
    sum ^= seconds(sum >> 20 + i % 16, i % 3);
  }
  printf("%llu %u\n", (unsigned long long)sum, seen);
}
