#include <stdio.h>
#include <stdlib.h>

static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
static int (*const table[])(int, int) = {add, &subtract};
int (*pick(char op))(int, int) { return op == '+' ? add : subtract; }
int fold(int f(int, int), int n) { return n ? f(n, fold(f, n - 1)) : 0; }
int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

int main(void) {
    int (*print)(const char *, ...) = printf, values[] = {3, 9, 1, 7};
    qsort(values, 4, sizeof *values, descending);
    print("%d %d %d %d\n", table[1](5, 2), (**pick('+'))(1, 2), fold(add, 4), pick('-') == subtract);
    print("%d %d\n", values[0], values[3]);
    return 0;
}
