// What Csmith's programs need, in place of csmith.h. The checksum stays out of line, so that the code under test
// is the generated code.
#include <float.h>
#include <math.h>
#include <string.h>

#include <csmith/random_inc.h>

void exit(int);

static uint64_t checksum;

__attribute__((noinline)) static void absorb(uint64_t value) { checksum = (checksum ^ value) * 0x100000001b3 + 1; }

#define transparent_crc(value, name, verbose) absorb(value)
#define platform_main_begin() (checksum = 0)
#define crc32_gentab()
#define platform_main_end(crc, verbose) printf("%llx\n", (unsigned long long)checksum)

// Many of the programs never end. The reference build finds them by counting steps, which is repeatable.
#ifdef MOST_STEPS
static long steps;
#define for(...) for (__VA_ARGS__) if (++steps > MOST_STEPS) exit(0); else
#define goto if (++steps > MOST_STEPS) exit(0); else goto
#endif
