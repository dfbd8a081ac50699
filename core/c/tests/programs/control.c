#include <stdio.h>

int noisy(int n) { printf("<%d>", n); return n; }

int collatz(long n) {
    int steps = 0;
    for (;;) {
        if (n == 1)
            return steps;
        else if (n % 2)
            n = 3 * n + 1;
        else
            n /= 2;
        steps++;
    }
}

void quiet(int n) {
    if (!n)
        return;
    do { printf("once "); break; } while (0);
    return;
    puts("never");
}

int main(void) {
    int i = 0, sum = 0;
    while (i < 10 && sum < 20) { if (++i % 3 == 0) continue; sum += i; }
    do { if (i == 5) continue; sum--; } while (--i > 2 || sum > 30);
    for (int a = 0, b = 5; a < b; a++, b--)
        for (int c = 0;; c++) { if (c > a) break; sum += c; }
    printf("%d %d %d\n", i, sum, collatz(27));
    printf("%d\n", noisy(0) && noisy(1) || noisy(2) && !noisy(0));
    if (!(noisy(1) && (noisy(0) || noisy(0))))
        puts("neither");
    printf("%d %d %g\n", i ? noisy(3) : noisy(4), i > sum ? i : sum, i ? 1 : 2.5);
    i ? quiet(1) : quiet(0);
    printf("%d\n", noisy(0) ?: noisy(6) ?: 7);
}
