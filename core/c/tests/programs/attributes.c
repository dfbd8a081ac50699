#include <stdio.h>

enum __attribute__((packed)) small { LOW, HIGH = 200 };
typedef enum { BELOW = -1, ABOVE = 200 } __attribute__((__packed__, unused)) medium;
struct mixed { char c; enum { WIDE = 300 } __attribute__((packed)) wide; enum small small; };

typedef unsigned byte __attribute__((mode(QI)));
typedef int __attribute__((__mode__(__word__))) word;
typedef float wider __attribute__((mode(DF)));

static int order;
extern int same_order __attribute__((alias("order")));
int twice(int) __attribute__((weak, alias("doubled")));
int doubled(int n) { return 2 * n; }
__attribute__((weak)) int fallback = 3;
char *__attribute__((weak)) greeting(void) { return "hello"; }

__attribute__((constructor(101))) static void first(void) { order = order * 10 + 1; }
static void second(void) __attribute__((constructor));
static void second(void) { order = order * 10 + 2; }
static void __attribute__((destructor)) last(void) { printf("last %d\n", order); }

union number { int whole; double real; };

int main(void) {
    medium below = BELOW;
    byte wrapped = 255;
    printf("%zu %zu %zu %d\n", sizeof(enum small), sizeof below, sizeof(struct mixed), below);
    printf("%d %zu %zu\n", ++wrapped, sizeof(word), sizeof(wider));
    same_order += 100;
    printf("%d %d %d %s\n", order, twice(4), fallback, greeting());
    printf("%d %g\n", ((union number)order).whole, ((union number)2.5).real);
    printf("%d %d %d\n", __builtin_clrsb(-1), __builtin_clrsbl(5), __builtin_ffs(order));
    printf("%d %d\n", __builtin_classify_type(1.0), __builtin_classify_type(&order));
}
