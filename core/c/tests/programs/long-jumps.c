#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

jmp_buf recovery;

_Noreturn void fail(int code) { longjmp(recovery, code); }
int checked(int n) { return n < 3 ? (fail(n + 1), 0) : n; }

int main(void) {
    volatile int tries = 0;
    setjmp(recovery);
    printf("%d\n", checked(tries++));
    exit(0);
}
