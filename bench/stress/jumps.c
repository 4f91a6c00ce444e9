// Values that do not change after setjmp, and so must be intact after longjmp, while the loop around them goes on.
#include <setjmp.h>
#include <stdio.h>

// Sends every value that is live across it to a spill slot. Elsewhere, LLVM's own sinking would then go wrong.
#if defined __clang__ && defined __x86_64__
#define SPILL() __asm__ volatile("" : : : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "rbp")
#else
#define SPILL()
#endif

static jmp_buf point;
static volatile long limit = 40, divisor = 7;

__attribute__((noinline)) static void show(long value) { printf("%ld\n", value); }
__attribute__((noinline)) static void step(long value) {
  if (value > 5000) longjmp(point, 1);
}

// The only use of `mark` is on the rare path.
__attribute__((noinline)) static void sunk(long value) {
  for (;; value = value * 2 + 3) {
    SPILL();
    if (value < limit) {
      const long mark = value ^ 0x2a;
      int code = setjmp(point);
      SPILL();
      if (code == 1) return show(mark);
      if (code == 2) step(mark);
    }
    SPILL();
    step(value);
  }
}

// The quotient before setjmp changes from trip to trip, and the one after it does not.
__attribute__((noinline)) static void merged(long value, long by) {
  for (volatile long kept = 0;; value = value * 2 + 3) {
    show(value / by);
    SPILL();
    if (value < limit) {
      kept = value;
      if (setjmp(point)) return show(kept / by);
    }
    SPILL();
    step(value);
  }
}

int main(void) {
  sunk(divisor);
  merged(1, divisor);
}
