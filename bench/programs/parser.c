// Generates arithmetic expressions, then tokenizes and evaluates them by recursive descent.
#include <stdint.h>
#include <stdio.h>

typedef struct { const char *at; int kind, line, column; uint32_t value, variables[64]; } Lexer;
enum { NUMBER = 256, NAME };
static char text[1 << 18];
static int length;
static uint32_t seed = 1;
static uint32_t pick(uint32_t count) { return (seed = seed * 1664525 + 1013904223) / 256 % count; }

static void generate(int depth) {
  if (!depth || !pick(5)) {
    int isName = pick(2);
    for (int left = 1 + pick(6); left--;) text[length++] = isName ? 'a' + pick(26) : '0' + pick(10);
    return;
  }
  text[length++] = '(';
  generate(depth - 1);
  text[length++] = pick(9) ? ' ' : '\n';
  text[length++] = "+-*/"[pick(4)];
  generate(depth - 1);
  text[length++] = ')';
}

static int take(Lexer *l) {
  if (*l->at == '\n') l->line++, l->column = 0;
  else l->column++;
  return *l->at++;
}

static void advance(Lexer *l) {
  while (*l->at == ' ' || *l->at == '\n') take(l);
  l->value = 0;
  if (*l->at >= '0' && *l->at <= '9')
    for (l->kind = NUMBER; *l->at >= '0' && *l->at <= '9';) l->value = l->value * 10 + (take(l) - '0');
  else if (*l->at >= 'a' && *l->at <= 'z')
    for (l->kind = NAME; *l->at >= 'a' && *l->at <= 'z';) l->value = l->value * 33 + take(l);
  else l->kind = *l->at ? take(l) : 0;
}

static uint32_t expression(Lexer *l, int level) {
  uint32_t left = l->kind == NAME ? l->variables[l->value % 64]++ : l->value;
  if (l->kind == '(') advance(l), left = expression(l, 0);
  advance(l);
  for (;;) {
    int op = l->kind, power = op == '*' || op == '/' ? 2 : op == '+' || op == '-';
    if (power <= level) return left;
    advance(l);
    uint32_t right = expression(l, power);
    left = op == '+' ? left + right : op == '-' ? left - right : op == '*' ? left * right : left / (right | 1);
  }
}

int main(void) {
  while (length < 60000) generate(7), text[length++] = ';';
  static Lexer lexer;
  uint32_t sum = 0;
  for (int round = 0; round < 5; round++)
    for (lexer.at = text, advance(&lexer); lexer.kind; advance(&lexer)) sum = sum * 31 + expression(&lexer, 0);
  printf("%u %d %d\n", sum, lexer.line, lexer.column);
}
