#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    div_t q = div(17, 5);
    ldiv_t l = ldiv(-100000000000, 7);
    printf("%d %d %ld %ld\n", q.quot, q.rem, l.quot, l.rem);
    printf("%.19Lf %Lg\n", sqrtl(2), strtold("1e4000", NULL));
    return 0;
}
