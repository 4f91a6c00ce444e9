// LZ77 with hash chains and a bit writer, and the matching decoder.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SIZE = 60000, WINDOW = 4096, LONGEST = 18 };
typedef struct { uint8_t *bytes; int at, count; uint32_t bits; } Stream;
typedef struct { const uint8_t *input; int size, effort, head[4096], previous[WINDOW]; } Matcher;
static uint8_t plain[SIZE], packed[2 * SIZE], unpacked[SIZE];

static void put(Stream *s, uint32_t value, int width) {
  s->bits |= value << s->count;
  for (s->count += width; s->count >= 8; s->count -= 8, s->bits >>= 8) s->bytes[s->at++] = s->bits;
}

static uint32_t get(Stream *s, int width) {
  for (; s->count < width; s->count += 8) s->bits |= (uint32_t)s->bytes[s->at++] << s->count;
  uint32_t value = s->bits & ((1u << width) - 1);
  s->bits >>= width;
  s->count -= width;
  return value;
}

static int insert(Matcher *m, int at) {
  int hash = (m->input[at] * 1089 + m->input[at + 1] * 33 + m->input[at + 2]) % 4096;
  m->previous[at % WINDOW] = m->head[hash];
  m->head[hash] = at;
  return m->previous[at % WINDOW];
}

__attribute__((noinline)) void encode(Matcher *m, Stream *out) {
  for (int at = 0; at < m->size;) {
    int best = 1, distance = 0;
    if (at + LONGEST + 2 < m->size)
      for (int other = insert(m, at), tries = 0; other && at - other < WINDOW && tries < m->effort; tries++, other = m->previous[other % WINDOW]) {
        int length = 0;
        while (length < LONGEST && m->input[other + length] == m->input[at + length]) length++;
        if (length > best && length > 2) best = length, distance = at - other;
      }
    put(out, distance != 0, 1);
    if (distance) put(out, distance << 4 | (best - 3), 16);
    else put(out, m->input[at], 8);
    for (at++; --best; at++) insert(m, at);
  }
  put(out, 0, 7);
}

__attribute__((noinline)) void decode(Stream *in, uint8_t *out, int size) {
  for (int at = 0; at < size;) {
    if (!get(in, 1)) { out[at++] = get(in, 8); continue; }
    for (int match = get(in, 16), left = match % 16 + 3; left--; at++) out[at] = out[at - match / 16];
  }
}

int main(void) {
  static const char *words[] = {"haul ", "the ", "anchor ", "chain ", "and ", "heave ", "away, ", "drum ", "pawl\n", "winch "};
  uint32_t seed = 7;
  for (int at = 0; at < SIZE;)
    for (const char *c = words[(seed = seed * 69069 + 1) / 65536 % 10]; *c && at < SIZE;) plain[at++] = *c++;
  static Matcher matcher = {plain, SIZE, 48};
  Stream out = {packed}, in = {packed};
  encode(&matcher, &out);
  decode(&in, unpacked, SIZE);
  printf("%d %d\n", out.at, memcmp(plain, unpacked, SIZE));
}
