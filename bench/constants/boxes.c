// A stack machine on NaN-boxed values, whose singletons and error codes lie close together.
#include <stdint.h>
#include <stdio.h>

typedef uint64_t Value;
#define SPECIAL(n) (0xfffa5eed00c00000ull + (n))
#define INTEGER 0xfff9c0de00000000ull
enum { PUSH, ADD, LESS, NOT, EQUAL, DEFAULT, KIND, DROP };
#define NIL SPECIAL(2)
#define NO SPECIAL(6)
#define YES SPECIAL(7)
#define UNDEFINED SPECIAL(10)
#define FAILED(code) SPECIAL(0x100 + 4 * (code))

static int is_integer(Value value) { return (value & 0xffffffff00000000) == INTEGER; }

__attribute__((noinline)) int is_truthy(Value value) {
  if (value == NIL || value == NO || value == UNDEFINED) return 0;
  return value != INTEGER && (value < FAILED(0) || value > FAILED(9));
}

__attribute__((noinline)) void reset(Value *slots) {
  slots[0] = NIL, slots[2] = YES, slots[4] = UNDEFINED, slots[6] = NO, slots[8] = FAILED(3);
}

__attribute__((noinline)) Value run(const unsigned char *code, int length, Value *stack) {
  unsigned top = 8;
  for (int at = 0; at < length; at++) {
    Value *slot = stack + (top & 15), a = *slot, b = stack[top - 1 & 15];
    switch (code[at] & 7) {
    case PUSH: stack[++top & 15] = INTEGER | code[at] >> 3; break;
    case ADD: *slot = is_integer(a) && is_integer(b) ? INTEGER | (uint32_t)(a + b) : FAILED(1); break;
    case LESS: *slot = !is_integer(a) ? FAILED(2) : (uint32_t)a < (uint32_t)b ? YES : NO; break;
    case NOT: *slot = is_truthy(a) ? NO : YES; break;
    case EQUAL: *slot = a == b ? YES : a == NIL ? UNDEFINED : NO; break;
    case DEFAULT: if (a == UNDEFINED || a == NIL) *slot = b; break;
    case KIND: *slot = INTEGER | (a == NIL ? 1 : a == YES ? 2 : a > FAILED(0) ? 3 : 4); break;
    case DROP: top--; break;
    }
  }
  return stack[top & 15];
}

int main(void) {
  unsigned char code[64];
  Value stack[16] = {0}, sum = 0;
  uint32_t seed = 1;
  for (int i = 0; i < 20000; i++) {
    if (i % 50 == 0) for (int at = 0; at < 64; at++) code[at] = (seed = seed * 1664525 + 1013904223) >> 24;
    reset(stack);
    sum = sum * 31 + run(code + i % 40, 4 + i % 20, stack);
  }
  printf("%llu\n", (unsigned long long)sum);
}
