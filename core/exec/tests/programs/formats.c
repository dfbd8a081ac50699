#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static int say(char *to, size_t room, const char *format, ...) {
  va_list list, again;
  va_start(list, format);
  va_copy(again, list);
  vprintf(format, again);
  int length = vsnprintf(to, room, format, list);
  va_end(again);
  va_end(list);
  return length;
}

int main(void) {
  const char *ints[] = {"%d", "%5d", "%-5d", "%05d", "%+d", "% d", "%.3d", "%8.3d", "%.0d", "%u",
                        "%#o", "%#.0o", "%#x", "%#010X", "%hhd", "%hu", "%-+08d"};
  int numbers[] = {0, 7, -42, 300, INT_MAX, INT_MIN};
  for (unsigned f = 0; f < sizeof ints / sizeof *ints; f++, puts(""))
    for (int n = 0; n < 6; n++, putchar('|')) printf(ints[f], numbers[n]);

  const char *floats[] = {"%f", "%.0f", "%#.0f", "%.2f", "%12.3f", "%-12.1f", "%+012.2f", "%e", "%.0e",
                          "%.12E", "%g", "%.0g", "%#g", "%.17g", "%G", "%a", "%.1a", "%.0a", "%.30f"};
  double values[] = {0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 0.1, -9.9999999, 0.0001, 0.00001234, 0.006,
                     123456.5, 1234567.0, 1e23, DBL_MAX, DBL_MIN, 5e-324, INFINITY, NAN};
  for (unsigned f = 0; f < sizeof floats / sizeof *floats; f++, puts(""))
    for (unsigned n = 0; n < sizeof values / sizeof *values; n++, putchar('|')) printf(floats[f], values[n]);

  printf("%Lf %.25Lg %Le\n", 1.0L / 3, 1.0L / 3, LDBL_MAX);
  printf("%ld %llu %zu %*d|%-*d|%.*f\n", LONG_MIN, ULLONG_MAX, sizeof(long), -4, 1, 3, 2, 2, 3.14159);
  int written;
  printf("%c%3c|%5s|%-5s|%.2s|%%|%p%n\n", 'a', 'b', "cd", "ef", "ghi", (void *)0, &written);
  char small[6];
  int length = say(small, sizeof small, "%d %s %g\n", written, "tail", 2.5);
  fprintf(stdout, "%s %d %d\n", small, length, snprintf(0, 0, "%d", 12345));
  fputs("to the other stream\n", stderr);
  fwrite("abcdef", 2, 2, stdout);

  int a = 0, b = 0, used = 0;
  char word[8] = "", set[8] = "", letter = '?';
  double real = 0;
  int count = sscanf(" 12,0x1f abc 2.5e1z 9bb-", "%d,%i %7s %lf%c %*d%[a-c]%n", &a, &b, word, &real, &letter, set, &used);
  printf("\n%d: %d %d %s %g %c %s %d\n", count, a, b, word, real, letter, set, used);
  printf("%d %d\n", sscanf("", "%d", &a), sscanf("x", "%d", &a));
}
