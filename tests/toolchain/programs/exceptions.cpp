// Loops that exceptions leave, and loops that go on through a handler. MIR does not hold the tables that
// unwinding needs, so nothing is thrown in the run; the handlers are checked by the verifiers.
extern "C" int printf(const char *, ...);

using word = unsigned long;
word trace = 1, factor = 3;
bool may_throw;

struct Guard {
  word mark;
  ~Guard() { trace = trace * 0x100000001b3 + mark; }
};

struct Failure {
  word code;
};

struct Step {
  virtual word apply(word value) = 0;
};

struct Risky : Step {
  word apply(word value) override {
    factor += value & 1;
    if (may_throw && value % 5 == 0) throw Failure{value};
    if (may_throw && value % 7 == 0) throw 7;
    return value * 0x1234567891;
  }
};

__attribute__((noinline)) word handled(Step &step, int count) {
  word sum = 1;
  for (int i = 0; i < count; i++) {
    try {
      Guard guard{factor * 0x1234567891};
      sum += step.apply(i + 1) + factor;
    } catch (const Failure &failure) {
      for (word j = 0; j < failure.code; j++) sum ^= factor * 0x1234567891 + j * trace;
    } catch (...) {
      sum -= factor * 0x1234567891;
    }
  }
  return sum;
}

__attribute__((noinline)) void escapes(Step &step) {
  for (word i = 1; i < 30; i++) {
    Guard guard{i ^ 0x1234567891};
    trace += step.apply(i) * factor;
  }
}

int main() {
  Risky risky;
  printf("%lx\n", handled(risky, 40));
  try {
    escapes(risky);
  } catch (Failure failure) {
    trace = failure.code;
  }
  printf("%lx\n", trace);
}
