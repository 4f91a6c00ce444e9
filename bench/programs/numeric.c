// Matrix multiplication, a stencil and an n-body step, over matrices that carry their own shape.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { int rows, columns; double *cells; } Matrix;
typedef struct { double position[3], speed[3], mass; } Body;
#define AT(m, row, column) (m)->cells[(row) * (m)->columns + (column)]

static Matrix make(int rows, int columns) {
  Matrix m = {rows, columns, malloc(sizeof(double) * rows * columns)};
  for (int i = 0; i < rows * columns; i++) m.cells[i] = i * 37 % 101 / 64.0;
  return m;
}

__attribute__((noinline)) void multiply(Matrix *out, const Matrix *a, const Matrix *b) {
  for (int i = 0; i < out->rows; i++)
    for (int j = 0; j < out->columns; j++) {
      AT(out, i, j) = 0;
      for (int k = 0; k < a->columns; k++) AT(out, i, j) += AT(a, i, k) * AT(b, k, j);
    }
}

__attribute__((noinline)) void diffuse(Matrix *out, const Matrix *in, double rate) {
  for (int i = 1; i < in->rows - 1; i++)
    for (int j = 1; j < in->columns - 1; j++)
      AT(out, i, j) = (1 - 4 * rate) * AT(in, i, j) + rate * (AT(in, i - 1, j) + AT(in, i + 1, j) + AT(in, i, j - 1) + AT(in, i, j + 1));
}

__attribute__((noinline)) void attract(Body *bodies, int count, double step) {
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count; j++) {
      double squared = 0.25;
      for (int k = 0; k < 3; k++) squared += (bodies[j].position[k] - bodies[i].position[k]) * (bodies[j].position[k] - bodies[i].position[k]);
      for (int k = 0; k < 3; k++) bodies[i].speed[k] += step * bodies[j].mass * (bodies[j].position[k] - bodies[i].position[k]) / (squared * sqrt(squared));
    }
  for (int i = 0; i < count; i++)
    for (int k = 0; k < 3; k++) bodies[i].position[k] += step * bodies[i].speed[k];
}

int main(void) {
  Matrix a = make(70, 70), b = make(70, 70), c = make(70, 70);
  multiply(&c, &a, &b);
  for (int round = 0; round < 25; round++) diffuse(&a, &c, 0.125), diffuse(&c, &a, 0.125);
  static Body bodies[40];
  for (int i = 0; i < 40; i++) bodies[i] = (Body){{i % 5, i % 7, i / 3}, {0}, 1 + i % 3};
  for (int round = 0; round < 30; round++) attract(bodies, 40, 0.01);
  printf("%.6f %.6f\n", AT(&c, 30, 30), bodies[7].position[1]);
}
