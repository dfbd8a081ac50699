#include <stdio.h>

extern int later[], shared;
int tentative, tentative, unsized[];
static const volatile int fixed = 9;
_Thread_local int own = "abc"[1];
_Bool exists = &tentative;
typedef int Row[2], Unary(int);
static Unary twice;

int count(void) {
    static int calls = 10, *self = &calls;
    { static int calls; calls += 100; }
    return ++*self;
}

int main(void) {
    int shared = 1;
    const Row row = {3, 4};
    volatile int busy = fixed;
    { extern int shared; printf("%d ", shared); }
    { typedef char Row; printf("%zu ", sizeof(Row)); }
    count();
    printf("%d %d ", own++, exists);
    printf("%d %d %d %d %d %d\n", shared, count(), later[1], tentative + unsized[0], row[1], twice(busy));
    return 0;
}

int later[] = {5, 6}, shared = 7;
static int twice(int n) { return 2 * n; }
