#include <stdarg.h>
#include <stdio.h>

double mean(int count, ...) {
    va_list list, again;
    double sum = 0;
    va_start(list, count);
    va_copy(again, list);
    for (int i = 0; i < count; i++)
        sum += va_arg(list, double);
    sum += va_arg(again, double);
    va_end(again);
    va_end(list);
    return sum / count;
}

long next(va_list list) { return va_arg(list, long); }

void show(const char *kinds, ...) {
    va_list list;
    va_start(list, kinds);
    for (; *kinds; kinds++)
        if (*kinds == 's')
            printf("%s ", va_arg(list, char *));
        else
            printf("%ld ", *kinds == 'i' ? va_arg(list, int) : next(list));
    va_end(list);
    putchar('\n');
}

int main(void) {
    printf("%g\n", mean(10, 1.f, 2., 3., 4., 5., 6., 7., 8., 9., 10.));
    show("isliiiis", (char)-1, "two", 3l << 40, 4, 5, 6, 7, "eight");
    return 0;
}
