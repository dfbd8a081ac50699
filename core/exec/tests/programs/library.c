#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair { int key, order; };

static int by_key(const void *a, const void *b) {
  return ((const struct pair *)a)->key - ((const struct pair *)b)->key;
}
static void goodbye(void) { puts("goodbye"); }
__attribute__((constructor)) static void hello(void) { puts("hello"); }

int main(void) {
  atexit(goodbye);
  printf("%d\n", rand());
  srand(7);
  for (int count = 0; count < 20; count += 3) {
    struct pair *pairs = calloc(count + 1, sizeof *pairs), wanted = {3, 0};
    for (int i = 0; i < count; i++) pairs[i] = (struct pair){rand() % 8, i};
    qsort(pairs, count, sizeof *pairs, by_key);
    for (int i = 0; i < count; i++) printf("%d.%d ", pairs[i].key, pairs[i].order);
    printf("%d\n", bsearch(&wanted, pairs, count, sizeof *pairs, by_key) != 0);
    free(pairs);
  }

  char *text = strdup("one, two");
  text = realloc(text, 40);
  strncat(strcat(text, ";;three"), " four five", 5);
  printf("%s %zu %s %s %s\n", text, strlen(text), strchr(text, 't'), strrchr(text, 't'), strstr(text, ";t"));
  printf("%zu %zu %s %d\n", strspn(text, "eno"), strcspn(text, ";"), strpbrk(text, "w;"), !memchr(text, 'z', 9));
  printf("%d %d %d\n", strcmp(text, "one") > 0, strncmp(text, "only", 2), memcmp(text, "onf", 3) < 0);
  memmove(text + 1, text, 4);
  for (char *word = strtok(text, ", ;"); word; word = strtok(0, ", ;")) puts(word);
  strncpy(text, "ab", 5);
  printf("%d\n", text[4]);

  unsigned sum = 0;
  for (int c = -1; c < 256; c++) {
    int classes[] = {isalpha(c), isdigit(c), isspace(c), isupper(c), islower(c), ispunct(c),
                     isxdigit(c), isprint(c), iscntrl(c), isalnum(c), isgraph(c), isblank(c)};
    for (int i = 0; i < 12; i++) sum = sum * 31 + classes[i];
    sum += toupper(c) * 3 + tolower(c) + !(isalpha)(c);
  }
  printf("%u\n", sum);

  const char *numbers[] = {"42", "  -0x1Fz", "0777", "99999999999999999999", "-", "1.5e3x", ".5e", "0x1.8p1"};
  for (int i = 0; i < 8; i++) {
    char *end, *real_end;
    errno = 0;
    long whole = strtol(numbers[i], &end, 0);
    double real = strtod(numbers[i], &real_end);
    printf("%ld [%s] %d %lu %g [%s]\n", whole, end, errno, strtoul(numbers[i], 0, 16), real, real_end);
  }
  return abs(atoi("-3"));
}
