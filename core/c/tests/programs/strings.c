#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

char exact[3] = "abc", roomy[8] = "ab", *words[] = {"one", "t" "wo"};
wchar_t wide[] = L"π≈3";

int main(void) {
    char text[] = "Hello,\t\"world\"\x21\101\\";
    for (char *c = text; *c; c++)
        *c = toupper(*c);
    printf("%s %zu %zu\n", text, sizeof text, strlen(text));
    printf("%.3s %d %s %c %s\n", exact, roomy[7], words[1], "xyz"[1], __func__);
    printf("%zu %x %x %zu %zu\n", sizeof wide, wide[0], L"a" "é"[1], sizeof u"😀", sizeof "é");
    printf("%d %d\n", strcmp(strcpy(roomy, "copy"), "copy"), "\xff"[0]);
    return 0;
}
