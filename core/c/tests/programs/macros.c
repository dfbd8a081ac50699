#include <assert.h>
#include <stdio.h>
#define HEADER <limits.h>
#include HEADER
#include <stdio.h>

#define TEXT(x) #x
#define EXPANDED(x) TEXT(x)
#define JOIN(a, b) a##b
#define LOG(format, ...) printf(format "\n", ##__VA_ARGS__)
#define COLOURS(X) X(red) X(green)
#define ENUMERATOR(name) name,
#define LEVEL 1
#define LEVEL 2
enum { COLOURS(ENUMERATOR) };

#if defined(MISSING) || !__has_include(<stdio.h>) || __has_include("missing.h")
#include "missing.h"
#elif LEVEL * CHAR_BIT == 16
static_assert(sizeof(long) == 8, "the target is x86-64");
#else
#error not reached
#endif

int main(void) {
    int JOIN(x, 1) = green;
    assert(x1 == 1);
    LOG("%s %s %d", TEXT(LEVEL "q"), EXPANDED(LEVEL), __LINE__);
    LOG("plain");
    return 0;
}
