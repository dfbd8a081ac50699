#include <stdarg.h>
#include <stdio.h>

typedef int ints __attribute__((vector_size(4 * sizeof(int))));
typedef unsigned char bytes __attribute__((vector_size(4)));
typedef float floats __attribute__((vector_size(8)));
typedef double doubles __attribute__((vector_size(32)));
typedef ints loose __attribute__((aligned(1)));
typedef short shorts __attribute__((vector_size(16), aligned(2)));

static ints table[] = { { 1, 2, 3, 4 }, { 5 }, (ints){ 6, 7, 8, 9 } };
static struct { char tag; doubles wide; bytes narrow; } mixed = { 1, { 1.5, 2.5 }, { 250, 3 } };
struct wrapped { ints inner; };

static void show(ints v) { printf("<%d %d %d %d> ", v[0], v[1], v[2], v[3]); }
static struct wrapped negated(struct wrapped w) { return (struct wrapped){ -w.inner }; }
static floats scaled(floats v, float by) { return v * by; }
static doubles squared(doubles v) { return v * v; }
static bytes raised(bytes v) { return v + 10; }

static ints sum(int count, ...) {
    ints total = {};
    va_list list;
    va_start(list, count);
    while (count--) total += va_arg(list, ints);
    va_end(list);
    return total;
}

int main(void) {
    ints a = table[0], b = table[2];
    int shift = 2;
    show(a + b), show(b / a), show(b % a), show(a << shift), show(~a), show(10 - a), show(a < 3);
    show(negated((struct wrapped){ a }).inner), show(shift ? table[1] : a);
    show(sum(10, a, b, a, b, a, b, a, b, a, b));
    a[shift] = 30;
    a ^= b;
    show(a);
    puts("");

    char unaligned[20] = { 0, 1, 0, 0, 0, 2 };
    *(loose *)(unaligned + 1) += b;
    show(*(loose *)(unaligned + 1));
    floats f = scaled((floats){ 1, 2 }, 1.5f);
    printf("%g %d %lx ", f[1], (f == 3)[1], (long)f);
    printf("%g %d %x ", squared(mixed.wide)[1], raised(mixed.narrow)[0], (unsigned)mixed.narrow);
    printf("%d %zu %zu\n", ((shorts)b)[2], _Alignof(shorts), sizeof mixed);
}
