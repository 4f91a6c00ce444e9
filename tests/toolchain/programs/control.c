// Unusual control flow, each kind in a loop that has something to hoist and to merge.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#define APART __attribute__((noinline))
typedef unsigned long word;

word table[8] = {3, 1, 4, 1, 5, 9, 2, 6};

APART word jump_table(int count) {
  word sum = 1;
  for (int i = 0; i < count; i++) {
    switch ((sum + i) % 7) {
      case 0: sum = sum * 0x9e3779b97f4a7c15 + 1; break;
      case 1: sum ^= table[i & 7] + 0x123456789; break;
      case 2: sum -= sum >> 3; continue;
      case 3: table[sum & 7] += 0x123456789; break;
      case 4: sum = ~sum * 0x9e3779b97f4a7c15; break;
      case 5: sum += table[2]; break;
    }
    sum += table[1];
  }
  return sum;
}

APART word computed_goto(const char *code, word rounds) {
  static void *const handlers[] = {&&add, &&mix, &&again};
  const char *at = code;
  word value = 7;
  goto *handlers[*at++];
add:
  value += 0xabcdef012345 + table[3];
  goto *handlers[*at++];
mix:
  value = (value ^ 0xabcdef012345) * 0x100000001b3;
  goto *handlers[*at++];
again:
  if (!--rounds) return value;
  at = code;
  goto *handlers[*at++];
}

static jmp_buf escape;
APART void leave_if(int condition, int code) {
  if (condition) longjmp(escape, code);
}

APART word returns_twice(int count) {
  volatile word sum = 0;
  for (volatile int i = 0; i < count; i++) {
    if (setjmp(escape)) {
      sum += table[0] * 0x1234567891;
      continue;
    }
    table[0] += i;
    leave_if(i % 3, 1);
    sum ^= table[0] + 0x1234567891;
  }
  return sum;
}

#if __x86_64__
#define ADD(sum, term) __asm__("addq %1, %0 # a \"quote\"; and, a comma" : "+r"(sum) : "r"(term) : "cc")
#define BUMP(cell) __asm__ volatile("incq %0" : "+m"(cell) : : "cc")
#define JUMP_IF_ZERO(value, label) __asm__ goto("testq %0, %0\n\tjz %l1" : : "r"(value) : "cc" : label)
#elif __aarch64__
#define ADD(sum, term) __asm__("add %0, %0, %1" : "+r"(sum) : "r"(term))
#define BUMP(cell) __asm__ volatile("ldr x9, %0\n\tadd x9, x9, 1\n\tstr x9, %0" : "+Q"(cell) : : "x9")
#define JUMP_IF_ZERO(value, label) __asm__ goto("cbz %0, %l1" : : "r"(value) : : label)
#else
#define ADD(sum, term) __asm__("add %0, %0, %1" : "+r"(sum) : "r"(term))
#define BUMP(cell) __asm__ volatile("ld t0, %0\n\taddi t0, t0, 1\n\tsd t0, %0" : "+m"(cell) : : "t0")
#define JUMP_IF_ZERO(value, label) __asm__ goto("beqz %0, %l1" : : "r"(value) : : label)
#endif

APART word assembly(word count) {
  word sum = 0;
  for (word i = 0; i < count; i++) {
    ADD(sum, table[5] * 0x1234567891);
    BUMP(table[5]);
    JUMP_IF_ZERO(i & 3, skipped);
    sum ^= table[5] * 0x1234567891;
  skipped:
    sum += table[6];
  }
  return sum;
}

APART word variadic(int count, ...) {
  word scratch[count], sum = 0;
  va_list arguments;
  va_start(arguments, count);
  for (int i = 0; i < count; i++) scratch[i] = va_arg(arguments, word) * 0x1234567891;
  va_end(arguments);
  for (int i = 0; i < count; i++) sum = sum * 31 + scratch[(i * table[0]) % count];
  return sum;
}

APART word indirect_calls(word (*step)(int), int count) {
  word sum = 0;
  for (int i = 0; i < count; i++) sum += step(i) * 0x1234567891;
  return sum & 1 ? sum : step(count);
}

int main(void) {
  printf("%lx %lx\n", jump_table(200), computed_goto("\0\1\1\0\2", 50));
  printf("%lx\n", returns_twice(20));
  printf("%lx\n", assembly(40));
  printf("%lx\n", variadic(10, 1ul, 2ul, 3ul, 4ul, 5ul, 6ul, 7ul, 8ul, 9ul, 10ul));
  printf("%lx\n", indirect_calls(jump_table, 9));
}
