#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define SHOW(x) printf("%s = %lld (%d)\n", #x, (long long)(x), (int)sizeof(x))

int main(void) {
    char c = -3;
    unsigned char uc = 250;
    short s = -300;
    unsigned short us = 65000;
    int i = -7;
    unsigned u = 4000000000u;
    long l = LONG_MIN + 1;
    uint64_t big = UINT64_MAX;
    bool b = 256;
    __int128 wide = (__int128)big * 1000;
    SHOW(c + uc); SHOW(s * us); SHOW(i / 2); SHOW(i % 2); SHOW(u / 3); SHOW(u % 7);
    SHOW(i < u); SHOW(i < (long)u); SHOW(l < big); SHOW(i >> 1); SHOW(u >> 1L); SHOW(uc << 4);
    SHOW(~uc); SHOW(-u); SHOW(!l); SHOW(+c); SHOW(i & 0xf0); SHOW(i | 1); SHOW(i ^ s);
    SHOW(b); SHOW(b++); SHOW(b -= 1); SHOW(b--); SHOW(b); SHOW((bool)0.25);
    SHOW(uc += 10); SHOW(c *= 50); SHOW(us >>= 3); SHOW(i /= 2u); SHOW(s %= 7); SHOW(--uc);
    SHOW(wide >> 64); SHOW(wide / 999 % 1000); SHOW((int8_t)300); SHOW((1, i));
    SHOW(2147483648); SHOW(0x80000000); SHOW(017); SHOW(0b101); SHOW(1ull << 63);
    SHOW('\377'); SHOW('ab'); SHOW(L'é'); SHOW(u'x'); SHOW(-1 < 1u); SHOW(-7 / 2); SHOW(-7 >> 1);
    return 0;
}
