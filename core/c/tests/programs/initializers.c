#include <stdio.h>

struct pair { int a, b; };
struct deep { char name[4]; struct pair pairs[2]; union { char c; int i; } u; };

int sparse[1000] = {[998] = 1, 2, [3] = 3};
int ranged[] = {[1 ... 3] = 7, [2] = 8, 9, 10};
struct deep elided[] = {"ab", 1, 2, 3, 4, 'x', "cdef", {5}, [3].pairs[1].a = 6, 7, 8};
struct pair again[2] = {[0].b = 1, [0] = {2}, [1] = (struct pair){3, 4}};
struct deep switched = {.u.i = -1, .u.c = 1};
const int size = 3;
int *literal = (int[]){1, 2, size}, braced = {4};

void show(struct deep *d) {
    printf("%.4s %d %d %d %d %d\n", d->name, d->pairs[0].a, d->pairs[0].b, d->pairs[1].a,
           d->pairs[1].b, d->u.c);
}

int main(void) {
    struct pair p = {.b = 2};
    struct deep local = {.pairs = {p, [1].b = p.b + 1}, .name[1] = 'q', .name[0] = 'p'};
    int primes[] = {2, 3, 5, 7, 11, 13}, zeros[5] = {};
    for (int i = 0; i < 4; i++)
        show(&elided[i]);
    show(&local);
    printf("%d %d %d %zu\n", sparse[3], sparse[999], sparse[500], sizeof ranged);
    printf("%d %d %d %d %d\n", ranged[1], ranged[3], again[0].a, again[0].b, again[1].b);
    printf("%d %d %d %d %d\n", switched.u.i, literal[2], braced, primes[5], zeros[4]);
    for (int i = 0; i < 2; i++) {
        int *fresh = (int[3]){i};
        printf("%d %d\n", fresh[0], fresh[2]++);
    }
    p = (struct pair){p.b, p.a};
    printf("%d %d\n", p.a, p.b);
    return 0;
}
