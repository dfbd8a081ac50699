#include <stdio.h>

struct flags {
    unsigned low : 3;
    int delta : 7;
    _Bool on : 1;
    unsigned : 0;
    unsigned full : 32;
    unsigned long wide : 40;
    char small : 4;
} global = {5, -20, 1, 4000000000u, 1ul << 39, -2};
struct __attribute__((packed)) odd { char c : 3; long across : 63; short : 5; int last : 9; };
#pragma pack(1)
struct squeezed { char c; int bits : 31; int more : 20; };
#pragma pack()

int main(void) {
    struct flags f = {.delta = 63};
    struct odd o = {1, -5, 200};
    printf("%d %d %d %u %lu %d\n", global.low, global.delta, global.on, global.full,
           (unsigned long)global.wide, global.small);
    printf("%d\n", f.low = 13);
    printf("%d\n", ++f.delta);
    printf("%d %d %d\n", f.low - 6 < 0, f.full - 1 < 0, (unsigned)f.low - 6 < 0);
    f.on = 4, f.low /= -1, f.wide--, o.across *= 3;
    printf("%d %d %lx %d %ld %d\n", f.on, f.low, (unsigned long)f.wide, o.c, (long)o.across, o.last);
    printf("%zu %zu %zu\n", sizeof f, sizeof o, sizeof(struct squeezed));
    return 0;
}
