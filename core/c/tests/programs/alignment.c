#include <stdarg.h>
#include <stdio.h>

struct __attribute__((packed)) record { char tag; struct { short pair[2]; } inner[2]; };
struct holder { int number; struct record record; };
struct __attribute__((aligned(16))) roomy { long whole; double real; };

static double last(int skipped, ...) {
    va_list list;
    va_start(list, skipped);
    while (skipped--) va_arg(list, int);
    struct roomy roomy = va_arg(list, struct roomy);
    va_end(list);
    return roomy.whole + roomy.real;
}

int main(int count, char *words[] __attribute__((unused))) {
    struct holder holder;
    holder.record.inner[count].pair[count] = 7;
    *holder.record.inner->pair = 8;
    printf("%d %d\n", holder.record.inner[1].pair[1], holder.record.inner[0].pair[0]);

    struct roomy roomy = { 1, 0.5 };
    printf("%g %g %g\n", last(0, roomy), last(1, 0, roomy), last(5, 0, 0, 0, 0, 0, roomy));
}
