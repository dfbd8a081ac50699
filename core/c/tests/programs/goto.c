#include <stdio.h>

/* The loop has two ways in. */
int irreducible(int n) {
    int sum = 0;
    if (n % 2)
        goto odd;
    while (n > 0) {
        sum += n--;
    odd:
        sum -= n--;
    }
    goto entry;
    sum = 99;
entry:
    return sum;
}

int run(const char *code) {
    static void *handlers[] = {&&stop, &&add, &&twice};
    int value = 0;
    goto *handlers[*code++ - '0'];
add:
    value++;
    goto *handlers[*code++ - '0'];
twice:
    value *= 2;
    goto *(*code++ == '1' ? &&add : &&stop);
stop:
    return value;
}

int main(void) {
    int tries = 0;
again:
    if (++tries < 3)
        goto again;
    printf("%d %d %d %d\n", tries, irreducible(7), irreducible(8), run("11210"));
    return 0;
}
