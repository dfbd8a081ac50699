#include <stdio.h>

union word { unsigned char bytes[4]; unsigned value; float real; };
union word one = {.real = 1}, pair[] = {{{1, 2}}, {.value = 0xa0b0c0d0}};
struct value { int tag; union { long number; const char *text; }; } named = {1, .text = "text"};

enum colour { RED, GREEN = 5, BLUE, LAST = BLUE * 2 };
typedef enum { DOWN = -1, UP = 1 } Direction;
enum large { HUGE = 1l << 40 };

int main(void) {
    union word w = {.value = 0x01020304};
    enum colour c = RED;
    Direction d = DOWN;
    w.bytes[3] = 0xff;
    printf("%x %x %x %x %s\n", w.value, one.value, pair[0].value, pair[1].bytes[1], named.text);
    printf("%d %d %d %d\n", BLUE, LAST, c - 1 < 0, d < 0);
    printf("%zu %zu %zu %ld\n", sizeof c, sizeof(enum large), sizeof w, (long)HUGE);
    return 0;
}
