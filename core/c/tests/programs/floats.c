#include <float.h>
#include <math.h>
#include <stdio.h>

float third = 1.0f / 3;
double table[] = {1e-320, 0x1.8p3, -0.0, 7 / 2, 1e999, .5, 5.};

int main(void) {
    float f = 16777216.0f;
    double d = 0.1, nan = NAN;
    unsigned long big = 18446744073709551615ul;
    printf("%.10f %f %f\n", third, f + 1, f + 1.0);
    for (int i = 0; i < 7; i++)
        printf("%g ", table[i]);
    printf("\n%d %d %d %d\n", nan == nan, nan != nan, !(nan < d), !nan);
    printf("%d %u %ld %g\n", (int)-2.9, (unsigned)(d * 4e10), (long)-f, (double)big);
    d += 2, d *= f, f /= 3, f++, --d;
    printf("%.3f %.3f %g\n", d, f, -table[2]);
    printf("%g %g %g %d\n", sqrt(2), pow(2, 10), fabs(-1.5), DBL_DIG);
    printf("%d %d %d %d\n", !!isnan(nan), isinf(-table[4]), !!signbit(table[2]), !!isfinite(d));
    return 0;
}
