#include <stddef.h>
#include <stdio.h>

int grid[3][4], *corner = &grid[2][3], (*second)[4] = grid + 1;
long apart = &grid[2][0] - &grid[0][1];
char *tail = "offset" + 3;

void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }

int trace(int n, int m[][4]) {
    int sum = 0;
    while (n--)
        sum += m[n][n];
    return sum;
}

int main(void) {
    int *p = &grid[0][0], **pp = &p, x = 1, y = 2;
    void *v = grid;
    for (int i = 0; i < 12; i++)
        grid[i / 4][i % 4] = i * i;
    swap(&x, &y);
    printf("%d %d %d %d %ld %s\n", x, y, *corner, (*second)[1], apart, tail);
    printf("%d %d\n", 2[*pp], trace(3, grid));
    p += 3, p--, ++*pp;
    printf("%d %td %d %d\n", *p, p - grid[0], p > grid[0], p == NULL);
    printf("%d %d %zu %zu\n", *(int *)(v + 8), corner[-1], sizeof grid[0], sizeof &grid);
    printf("%d %d\n", *(p - 2u), (int *)(unsigned long)p == p);
    return 0;
}
