#include <float.h>
#include <stdio.h>

long double tenth = 0.1L, row[] = {1, 1 / 3.0L};
struct boxed { long double value; };
struct tagged { char tag; long double value; };

struct boxed halve(struct boxed b) { b.value /= 2; return b; }
struct tagged tag(long double x) { return (struct tagged){'t', x}; }

int main(void) {
    long double sum = 0;
    for (int i = 0; i < 10; i++)
        sum += tenth;
    printf("%.21Lf %.21Lf %d\n", sum, row[1], sum == 1);
    printf("%zu %zu %d %Lg\n", sizeof sum, sizeof(struct tagged), LDBL_MANT_DIG, LDBL_MAX);
    printf("%Lg %Lg\n", halve((struct boxed){5}).value, tag(2.5).value);
    printf("%ld\n", (long)(sum * 1e18));
    return 0;
}
