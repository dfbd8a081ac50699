#include <complex.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static double complex table[] = { 1 + 2 * I, [2] = (3 + 4 * I) * (1 - I), 1 / (2 * I), 5 };
struct __attribute__((packed)) tagged { char tag; float complex value; };

static void show(long double complex z) { printf("%.6Lg%+.6Lgi ", creall(z), cimagl(z)); }
static float complex rotated(float complex z) { return z * I; }
static long double complex halved(long double complex z) { return z / 2; }

static double complex sum(int count, ...) {
    double complex total = 0;
    va_list list;
    va_start(list, count);
    while (count--) total += va_arg(list, double complex);
    va_end(list);
    return total;
}

int main(void) {
    double complex z = table[0], w = 3 - 4 * I, zero = 0;
    for (int i = 0; i < 5; i++) show(table[i]);
    show(z + w), show(z - w), show(z * w), show(z / w), show(2 - z), show(5 / z), show(-z);
    show(conj(z)), show(rotated(z)), show(halved(w)), show(sum(5, z, w, z, w, z));
    show((float complex)z / (float complex)w), show((long double complex)z * w);
    puts("");

    struct tagged tagged = { 'z', z };
    __imag__ tagged.value += 1;
    tagged.value *= 2;
    show(tagged.value), show(z++), show(z), show(zero ? z : 1.5);
    printf("%d %d %d %d %d %g\n", z == w, z != 2, !zero, (_Bool)(w - 3), (int)w, __imag__ 2.0);

    double complex infinite = __builtin_complex(HUGE_VAL, HUGE_VAL), one = 1;
    show(infinite * one), show(z / zero), show(z / infinite), show(infinite * 2);
    show((1e300 + 1e300i) / (one * 1e300 * I));
    puts("");
}
