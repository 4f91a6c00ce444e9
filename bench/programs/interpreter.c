// A stack machine that keeps its state in a struct, running a sieve and a Collatz search.
#include <stdint.h>
#include <stdio.h>

enum { PUSH, GET, SET, LOAD, STORE, ADD, MUL, HALVE, ODD, LESS, JUMP, UNLESS, HALT };
typedef struct { const int16_t *code; int pc, sp; int64_t stack[16], locals[8]; uint8_t heap[8192]; long steps; } Machine;

static void push(Machine *m, int64_t value) { m->stack[m->sp++] = value; }
static int64_t pop(Machine *m) { return m->stack[--m->sp]; }
static int next(Machine *m) { return m->code[m->pc++]; }

__attribute__((noinline)) void run(Machine *m, const int16_t *code) {
  for (m->code = code, m->pc = 0;; m->steps++) {
    int64_t a, b;
    switch (next(m)) {
    case PUSH: push(m, next(m)); break;
    case GET: push(m, m->locals[next(m)]); break;
    case SET: a = next(m); m->locals[a] = pop(m); break;
    case LOAD: push(m, m->heap[pop(m) & 8191]); break;
    case STORE: a = pop(m); m->heap[a & 8191] = 1; break;
    case ADD: a = pop(m); push(m, a + pop(m)); break;
    case MUL: a = pop(m); push(m, a * pop(m)); break;
    case HALVE: push(m, pop(m) / 2); break;
    case ODD: push(m, pop(m) & 1); break;
    case LESS: b = pop(m); push(m, pop(m) < b); break;
    case JUMP: m->pc = next(m); break;
    case UNLESS: a = next(m); if (!pop(m)) m->pc = a; break;
    default: return;
    }
  }
}

static const int16_t mark[] = {GET, 0, GET, 0, ADD, SET, 1, /* 7 */ GET, 1, PUSH, 8192, LESS, UNLESS, 26, GET, 1, STORE,
                               GET, 1, GET, 0, ADD, SET, 1, JUMP, 7, /* 26 */ HALT};
static const int16_t collatz[] = {PUSH, 1, GET, 0, LESS, UNLESS, 31, GET, 0, ODD, UNLESS, 24, GET, 0, PUSH, 3, MUL, PUSH, 1, ADD,
                                  SET, 0, JUMP, 0, /* 24 */ GET, 0, HALVE, SET, 0, JUMP, 0, /* 31 */ HALT};
static Machine machine;

int main(void) {
  int primes = 0;
  for (int n = 2; n < 8192; n++)
    if (!machine.heap[n]) primes++, machine.locals[0] = n, run(&machine, mark);
  for (int n = 1; n < 600; n++) machine.locals[0] = n, run(&machine, collatz);
  printf("%d %ld\n", primes, machine.steps);
}
