// Short loops and neighbouring indices over elements of every size, whose additions end up in addresses.
#include <stdint.h>
#include <stdio.h>

typedef int32_t Vector __attribute__((vector_size(16)));

#define KERNELS(Type, name, scalar)                                                                   \
  static Type name##_cells[600];                                                                      \
  __attribute__((noinline)) static int64_t name(Type *cells, int at, long row, long column) {         \
    int64_t sum = 0;                                                                                  \
    for (long i = 0; i < 6; i++) cells[i ^ 1] += cells[i | 8] + cells[i << 2] + cells[(i >> 1) + 60]; \
    for (int i = 5; i > 0; i--) cells[i + 20] -= cells[i & 3];                                        \
    for (Type *cell = cells + 520; cell != cells + 40; cell -= 20) sum = sum * 3 + (*cell)scalar;     \
    cells[at + 1] += cells[at - 1], cells[at + 2] -= cells[at], cells[at + 3] += cells[at + 200];     \
    sum += cells[row + column] scalar + 2 * cells[row + at] scalar + 3 * cells[column + at] scalar;   \
    for (int i = 0; i < 600; i++) sum = (sum * 5 + (int64_t)cells[i] scalar) % 1000003;               \
    return sum;                                                                                       \
  }

KERNELS(int8_t, signed_bytes, )
KERNELS(uint8_t, bytes, )
KERNELS(int16_t, signed_halves, )
KERNELS(uint16_t, halves, )
KERNELS(int32_t, words, )
KERNELS(int64_t, longs, )
KERNELS(float, singles, )
KERNELS(double, doubles, )
KERNELS(Vector, vectors, [1])

// The index wraps, so its constant may not leave it.
__attribute__((noinline)) static int wrapping(const uint8_t *cells, uint32_t at) { return cells[at + 2] - cells[at + 3]; }

#define RUN(name)                                                 \
  for (int i = 0; i < 600; i++) name##_cells[i] += (int8_t)(i * 37); \
  printf("%ld\n", name(name##_cells, at, 100, -at))

int main(void) {
  volatile int at = 9;
  RUN(signed_bytes); RUN(bytes); RUN(signed_halves); RUN(halves); RUN(words); RUN(longs);
  RUN(singles); RUN(doubles);
  for (int i = 0; i < 600; i++) vectors_cells[i] += i * 37;
  printf("%ld %d\n", vectors(vectors_cells, at, 100, -at), wrapping(bytes_cells, at - 10));
}
