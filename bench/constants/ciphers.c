// XTEA with its key schedule unrolled, SipHash, and rounds in the manner of MD5 and SHA-1.
#include <stdint.h>
#include <stdio.h>

#define ROTATE(x, n, bits) ((x) << (n) | (x) >> ((bits) - (n)))

__attribute__((noinline)) void xtea(uint32_t block[2], const uint32_t key[4]) {
  uint32_t left = block[0], right = block[1], sum = 0;
#pragma clang loop unroll(full)
  for (int round = 0; round < 8; round++) {
    left += ((right << 4 ^ right >> 5) + right) ^ (sum + key[sum & 3]);
    sum += 0x9e3779b9;
    right += ((left << 4 ^ left >> 5) + left) ^ (sum + key[sum >> 11 & 3]);
  }
  block[0] = left, block[1] = right;
}

#define SIP_ROUND                                                                                                      \
  a += b, b = ROTATE(b, 13, 64) ^ a, a = ROTATE(a, 32, 64), c += d, d = ROTATE(d, 16, 64) ^ c, a += d,                 \
      d = ROTATE(d, 21, 64) ^ a, c += b, b = ROTATE(b, 17, 64) ^ c, c = ROTATE(c, 32, 64)

__attribute__((noinline)) uint64_t sip(const uint64_t *words, int count, uint64_t key) {
  uint64_t a = key ^ 0x736f6d6570736575, b = ~key ^ 0x646f72616e646f6d;
  uint64_t c = key ^ 0x6c7967656e657261, d = ~key ^ 0x7465646279746573;
  for (int i = 0; i < count; i++) d ^= words[i], SIP_ROUND, a ^= words[i];
  c ^= 0xff, SIP_ROUND, SIP_ROUND;
  return a ^ b ^ c ^ d;
}

__attribute__((noinline)) uint32_t rounds(const uint32_t *words, uint32_t seed) {
  uint32_t a = 0x67452301 ^ seed, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476;
  for (int i = 0; i < 32; i++) {
    uint32_t mixed;
    if (i < 8) mixed = (b & c | ~b & d) + 0x5a827999;
    else if (i < 16) mixed = (b ^ c ^ d) + 0x6ed9eba1;
    else if (i < 24) mixed = (b & c | b & d | c & d) + 0x8f1bbcdc;
    else mixed = (b ^ c ^ d) + 0xca62c1d6;
    mixed += ROTATE(a, 5, 32) + words[i & 3];
    d = c, c = ROTATE(b, 30, 32), b = a, a = mixed;
  }
  return a + 0x67452301 ^ b + 0xefcdab89 ^ c + 0x98badcfe ^ d + 0x10325476;
}

int main(void) {
  uint32_t key[4] = {1, 2, 3, 4}, block[2] = {5, 6};
  uint64_t words[3] = {7, 8, 9};
  for (unsigned i = 0; i < 10000; i++) {
    xtea(block, key);
    words[i % 3] = sip(words, 1 + i % 3, block[0]);
    key[i & 3] = rounds(key, words[0]);
  }
  printf("%u %llu\n", block[1], (unsigned long long)words[2]);
}
