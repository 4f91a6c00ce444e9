// Hash finalizers, a Feistel cipher and a checksum, each with several wide constants.
#include <stdint.h>
#include <stdio.h>

__attribute__((noinline)) uint64_t mix(uint64_t x, unsigned rounds) {
  x ^= 0x243f6a8885a308d3;
  if (rounds & 1) x = (x ^ x >> 31) * 0x13198a2e03707345;
  if (rounds & 2) x = (x ^ x >> 27) * 0x13198a2e03707345 + (x >> 7 ^ 0x243f6a8885a308d3);
  if (rounds & 4) x = (x ^ x >> 33) * 0x13198a2e03707365;
  return x ^ (x >> 29) * 0x13198a2e03707345;
}

__attribute__((noinline)) uint64_t encipher(uint64_t block, const uint64_t *keys, int count) {
  for (int i = 0; i < count; i++) {
    block = (block << 17 | block >> 47) ^ keys[i];
    if (block & 4) block *= 0xa4093822299f31d1;
    else block += 0x082efa98ec4e6c89;
  }
  return block;
}

__attribute__((noinline)) uint32_t checksum(const unsigned char *bytes, int count) {
  uint32_t sum = 0xffffffff;
  for (int i = 0; i < count; i++) {
    sum ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) sum = sum & 1 ? sum >> 1 ^ 0xedb88320 : sum >> 1;
  }
  return sum;
}

int main(void) {
  uint64_t keys[12], state = 1;
  for (int i = 0; i < 12; i++) keys[i] = mix(i, 7);
  for (unsigned i = 0; i < 40000; i++) {
    state = encipher(mix(mix(state, i), i >> 3), keys, 4 + i % 8);
    state += checksum((unsigned char *)&state, i % 3);
  }
  printf("%llu\n", (unsigned long long)state);
}
