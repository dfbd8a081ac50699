#include <stddef.h>
#include <stdio.h>

typedef struct { int x, y; } Point;
struct node { int value; struct node *next; };
struct shape { char kind; Point corners[2]; struct { short w, h; }; double area; };
struct __attribute__((packed)) tight { char c; int i; short s; };
#pragma pack(push, 2)
struct snug { char c; long l; };
#pragma pack(pop)
struct roomy { char c; _Alignas(32) int i; };
struct tail { int count; short items[]; } three = {3, {7, 8, 9}};
struct rows { int count; char rows[][4]; } ragged = {2, {"abc", "d"}};
int after_ragged = -1;
struct node last = {2}, first = {1, &last};

int main(void) {
    struct shape a = {'r', {{1, 2}, {3, 4}}, {5, 6}, 7.5}, b, c;
    struct tight t = {1, 2, 3};
    struct roomy r = {1, 2};
    c = b = a;
    b.corners[1].y = 40;
    c.corners[0] = a.kind ? b.corners[1] : a.corners[0];
    t.i += 100;
    printf("%d %d %d %d %g\n", a.corners[1].y, c.corners[0].y, c.w, c.h, c.area);
    for (struct node *n = &first; n; n = n->next)
        printf("%d ", n->value);
    printf("%d %d %d %d\n", t.i, t.s, three.items[2], (int)((size_t)&r.i % 32));
    printf("%zu %zu %zu %zu %zu\n", sizeof a, sizeof t, sizeof(struct snug), sizeof r, sizeof three);
    printf("%zu %zu\n", offsetof(struct shape, corners[1].y), offsetof(struct shape, h));
    printf("%d\n", ragged.rows[1][3]);
    {
        struct node;
        struct outer { struct node *inner; } o;
        struct node { char name[3]; } n = {"hi"};
        o.inner = &n;
        puts(o.inner->name);
    }
    return 0;
}
