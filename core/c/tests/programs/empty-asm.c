#include <stdio.h>

static int calls;
static int *counted(int *p) { calls++; return p; }
int renamed(void) __asm__("other_name");
int renamed(void) { return 7; }

static long hidden(long value) {
    asm volatile("" : "+r"(value) : : "memory");
    return value;
}

int main(void) {
    int a = 1, b = 2, cells[2] = { 3, 4 };
    void *address;
    asm("");
    __asm__ __volatile__("" ::: "memory");
    if (a) asm(" " "\n" : : "r"(calls++), [named] "m"(cells));
    asm("" : "=r"(a), "=r"(b) : "0"(b), "1"(a));
    asm("" : "+r"(*counted(&cells[0])), "+m"(*counted(&cells[1])));
    asm("" : "=g"(address) : "0"(&cells[1]));
    printf("%d %d %d %d %ld %d\n", a, b, calls, *(int *)address, hidden(-5), renamed());
}

/* Taking `asm` out of the tokens must not move this. */
#pragma pack(1)
struct tight { char c; int i; };
#pragma pack()
struct loose { char c; int i; };
_Static_assert(sizeof(struct tight) == 5 && sizeof(struct loose) == 8, "packing");
