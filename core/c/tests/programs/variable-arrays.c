#include <stdio.h>

int sum(int rows, int columns, int m[rows][columns]) {
    int total = 0;
    for (int (*row)[columns] = m; row < m + rows; row++)
        total += (*row)[columns - 1];
    return total;
}

int main(void) {
    int n = 3, calls = 0;
    int grid[n][n + 1];
    typedef char Line[++calls + n];
    n = 100;
    for (int i = 0; i < 12; i++)
        grid[i / 4][i % 4] = i;
    printf("%zu %zu %zu %zu\n", sizeof grid, sizeof grid[0], sizeof(Line), sizeof(long[n]));
    printf("%d %td %d\n", sum(3, 4, grid), &grid[2] - grid, calls);
    /* Each round must give its array back, however it ends. */
    for (int round = 0; round < 300; round++) {
    retry:;
        char big[n * 1000];
        big[round] = calls++ % 3;
        if (big[round] == 1)
            continue;
        if (big[round] == 2)
            goto retry;
    }
    printf("%d\n", calls);
    return 0;
}
