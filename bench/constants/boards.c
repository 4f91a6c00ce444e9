// Plays Reversi on bit boards, and keeps tagged values as a dynamic language would.
#include <stdint.h>
#include <stdio.h>

static uint64_t shift(uint64_t board, int direction) {
  switch (direction) {
  case 0: return board << 1 & 0xfefefefefefefefe;
  case 1: return board >> 1 & 0x7f7f7f7f7f7f7f7f;
  case 2: return board << 9 & 0xfefefefefefefe00;
  case 3: return board >> 9 & 0x007f7f7f7f7f7f7f;
  case 4: return board << 7 & 0x7f7f7f7f7f7f7f00;
  case 5: return board >> 7 & 0x00fefefefefefefe;
  default: return direction == 6 ? board << 8 : board >> 8;
  }
}

__attribute__((noinline)) uint64_t flips(uint64_t mine, uint64_t theirs, uint64_t move) {
  uint64_t all = 0;
  for (int direction = 0; direction < 8; direction++) {
    uint64_t line = 0, at = shift(move, direction);
    for (; at & theirs; at = shift(at, direction)) line |= at;
    if (at & mine) all |= line;
  }
  return all;
}

#define TAGGED(kind) (0x7ff8a1b200000000ull + ((uint64_t)(kind) << 4))
__attribute__((noinline)) uint64_t score(uint64_t board, uint64_t last) {
  if (board & 0x8100000000000081) return last == TAGGED(1) ? last ^ TAGGED(2) : (board & 15) ^ TAGGED(1);
  if (board & 0x42c300000000c342) return last > TAGGED(3) ? last - TAGGED(3) : last * TAGGED(4);
  return (board & 0x00003c3c3c3c0000) % 7 ^ TAGGED(5);
}

int main(void) {
  uint64_t sum = 0;
  for (int game = 0; game < 150; game++) {
    uint64_t mine = 0x0000000810000000, theirs = 0x0000001008000000;
    for (int turn = 0; turn < 500; turn++) {
      uint64_t move = 1ull << (sum + turn * 11 + game) % 64, flipped = move & (mine | theirs) ? 0 : flips(mine, theirs, move);
      if (flipped) { uint64_t next = theirs ^ flipped; theirs = mine | flipped | move; mine = next; }
      sum += score(mine, sum) >> 3;
    }
  }
  printf("%llu\n", (unsigned long long)sum);
}
