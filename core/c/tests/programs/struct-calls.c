#include <stdio.h>

struct bytes { char c[3]; };
struct mixed { int i; float f; double d; };
struct floats { float x, y, z; };
struct longs { long a, b; };
struct big { long a[5]; };
struct empty {};

struct bytes turn(struct bytes b) { return (struct bytes){{b.c[2], b.c[1], b.c[0]}}; }
struct mixed grow(struct mixed m, struct empty e, short by) { m.i += by, m.f += by, m.d += by; return m; }
struct floats scale(struct floats v, float by) {
    if (by == 0)
        return v;
    return (struct floats){v.x * by, v.y * by, v.z * by};
}
struct big spoil(struct big b) { b.a[4] = -1; return b; }
long crowd(int a, int b, int c, int d, int e, struct longs spilled, int f) {
    return a + b + c + d + e + spilled.a * spilled.b + f;
}

int main(void) {
    struct big b = {{1, 2, 3, 4, 5}};
    struct mixed m = grow((struct mixed){1, 2, 3}, (struct empty){}, -10);
    printf("%.3s %d %g %g\n", turn((struct bytes){"abc"}).c, m.i, m.f, m.d);
    printf("%g %ld\n", scale((struct floats){1, 2, 3}, 2).z, spoil(b).a[4]);
    printf("%ld %ld\n", b.a[4], crowd(1, 2, 3, 4, 5, (struct longs){6, 7}, 8));
    return 0;
}
