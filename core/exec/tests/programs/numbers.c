#include <complex.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

typedef int four __attribute__((vector_size(16)));
volatile int seven = 7;
volatile double third = 1.0 / 3;

int main(void) {
  unsigned __int128 factorial = 1;
  for (int i = 1; i < 27 + seven; i++) factorial *= i;
  printf("%llx %llx %g\n", (long long)(factorial >> 64), (long long)(factorial / 1000003), (double)factorial);
  _BitInt(200) huge = seven;
  for (int i = 0; i < 6; i++) huge *= huge;
  printf("%ld %g\n", (long)(huge % 1000000007), (double)-huge);

  unsigned n = seven * 0x1234567u;
  int product;
  printf("%d %d %d %x %x %d\n", __builtin_popcount(n), __builtin_clz(n), __builtin_ctz(n * 8),
         __builtin_bswap32(n), n << seven | n >> (32 - seven), __builtin_mul_overflow((int)n, 100, &product));

  double x = third;
  float y = third * 10;
  long double z = third;
  printf("%.17g %.9g %.21Lg %d %u\n", x * x + x, y / 7 - y, z / 7 + z, (int)-y, (unsigned)(y * 1e9));
  printf("%.12g %.12g %.12g %.12g %.12g %.12g\n", sqrt(x), sin(x), exp(x), log(x), pow(x, 2.5), atan2(x, -1));
  printf("%g %g %g %g %g %g %ld %g\n", floor(-y), ceilf(y), round(2.5 + x - x), trunc(-y), fmod(y, x * 4),
         fmax(x, NAN), lround(y), (double)fabsl(-z));
  int exponent;
  printf("%g %g %d %d %d\n", frexp(y, &exponent), ldexp(x, seven), isnan((x - x) / (x - x)) != 0,
         isinf(1 / (x - x)), signbit(-x) != 0);
  double complex c = x + y * I;
  printf("%g %g\n", creal(c * c), cimag(c + c));

  four a = {1, 2, 3, seven}, b = __builtin_shufflevector(a * a, a, 3, 2, 5, 4);
  four less = a < b;
  printf("%d %d %d\n", b[0], b[seven - 5], less[0] + less[3]);
  short samples[100];
  int sum = 0, most = 0;
  for (int i = 0; i < 100; i++) samples[i] = i * seven % 31 - 9;
  for (int i = 0; i < 93 + seven; i++) sum += samples[i] * samples[i], most = samples[i] > most ? samples[i] : most;
  printf("%d %d\n", sum, most);

  static atomic_int counter = 5;
  int expected = 12;
  atomic_fetch_add(&counter, seven);
  int swapped = atomic_compare_exchange_strong(&counter, &expected, 1);
  printf("%d %d\n", swapped, atomic_exchange(&counter, 0));
}
