#include <stdio.h>
#include <stdlib.h>

#define NOTED __attribute__((cleanup(note)))

struct pair { long first, second, third; };

static void note(int *value) { printf("%d ", *value); *value = -1; }
static void release(char **text) { printf("%s ", *text); free(*text); }
static void wipe(struct pair *pair) { pair->first = 0; }

static int early(int n) {
    int outer NOTED = 10;
    if (n) {
        NOTED int left = 11, right = 12;
        return outer + left + right;
    }
    return outer;
}

static void falls_off(int n) {
    int first NOTED = 20;
    int cells[n];
    int second NOTED = cells[0] = 21;
}

static struct pair copied_first(void) {
    struct pair pair __attribute__((cleanup(wipe))) = { 1, 2, 3 };
    return *&pair;
}

int main(void) {
    printf("= %d\n", early(0));
    printf("= %d\n", early(1));
    falls_off(3);
    for (int i NOTED = 0; i < 5; i++) {
        int inner NOTED = 30 + i;
        if (i == 0) continue;
        switch (i) {
        case 1: { int chosen NOTED = 40; break; }
        case 2: goto out;
        }
    }
out:;
    int round = 0;
again:;
    int repeated NOTED = 50 + round;
    if (++round < 2) goto again;
    {
        char *__attribute__((cleanup(release))) text = calloc(2, 1);
        *text = 'x';
    }
    int kept = ({ __auto_type last NOTED = 60; last; });
    struct pair pair = ({ struct pair own __attribute__((cleanup(wipe))) = { 4 }; own; });
    printf("= %d %ld %ld\n", kept, pair.first, copied_first().first);
}
