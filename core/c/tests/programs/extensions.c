#include <stdio.h>

#define NAME(x) _Generic((x), char: "char", signed char: "signed char", int: "int", \
    unsigned: "unsigned", long: "long", float: "float", char *: "text", const char *: "const text", \
    default: "other")
#define MAX(a, b) ({ typeof(a) x = (a); __auto_type y = (b); x > y ? x : y; })
#define CHECK(n) ({ __label__ bad, done; int r = 1; if ((n) < 0) goto bad; goto done; bad: r = 0; done: r; })

int first_negative(int *a) {
    for (int i = 0;; i++)
        a[i] = 1 + ({ if (a[i] < 0) return i; a[i]; });
}

int main(void) {
    const char c = 1;
    int a[] = {1, 2, -3}, product;
    printf("%s %s %s %s %s\n", NAME(c), NAME(c + c), NAME(1u + 1l), NAME("s"), NAME(&c));
    printf("%d %g %d %d %d\n", MAX(3, 4), MAX(2.5, 1), CHECK(-1), CHECK(1), first_negative(a));
    printf("%zu %d\n", _Alignof(long double), __builtin_types_compatible_p(int[], int[3]));
    printf("%d %d %x\n", __builtin_popcount(a[1]), __builtin_clzl(a[0]), __builtin_bswap32(a[1]));
    printf("%d %ld\n", __builtin_mul_overflow(a[1], 1 << 30, &product), __builtin_expect(a[0], 1));
    return 0;
}
