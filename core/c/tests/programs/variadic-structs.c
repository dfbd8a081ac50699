#include <stdarg.h>
#include <stdio.h>

struct mixed { double d; char c; };
struct floats { float x, y, z; };
struct big { long a[3]; };

void show(int count, ...) {
    va_list list;
    va_start(list, count);
    while (count--) {
        struct mixed m = va_arg(list, struct mixed);
        struct floats f = va_arg(list, struct floats);
        struct big b = va_arg(list, struct big);
        long double x = va_arg(list, long double);
        __int128 wide = va_arg(list, __int128);
        printf("%g %c %g %ld %Lg %ld\n", m.d, m.c, f.z, b.a[2], x, (long)(wide >> 64));
    }
    va_end(list);
}

void say(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

#define ROUND(n) (struct mixed){n, 'a' + n}, (struct floats){0, 0, n}, (struct big){{0, 0, n}}, \
    n + .5L, (__int128)n << 64

int main(void) {
    show(4, ROUND(1), ROUND(2), ROUND(3), ROUND(4));
    say("%d %s %.1f\n", 1, "two", 3.0);
    return 0;
}
