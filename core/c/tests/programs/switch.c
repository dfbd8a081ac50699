#include <stdio.h>

const char *kind(long n) {
    switch (n) {
        int hidden;
    case 1: case 2:
        hidden = 1;
        if (hidden) return "small";
    default:
        return "other";
    case 10 ... 12: return "dozen";
    case 1000 ... 1000000: return "many";
    case -1l << 40: return "low";
    }
}

void duff(char *to, const char *from, int count) {
    int rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3:      *to++ = *from++;
    case 2:      *to++ = *from++;
    case 1:      *to++ = *from++;
            } while (--rounds > 0);
    }
}

int main(void) {
    char copy[16] = "";
    duff(copy, "Duff's device", 11);
    printf("%s %s %s %s %s %s\n", copy, kind(2), kind(11), kind(5000), kind(999), kind(-1l << 40));
    for (unsigned char c = 253; c; c++) {
        switch (c) {
        case 253: printf("a");
        case 254: switch (c & 1) { case 1: continue; default: break; } printf("b"); break;
        case -1: printf("never");
        }
        printf(".");
    }
    switch (0) {}
    puts("");
    return 0;
}
