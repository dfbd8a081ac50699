#include <assert.h>
#include <stdio.h>

static int depth(int n) { return n ? 1 + depth(n - 1) % 1000 : 0; }
static int add(int a, int b) { return a + b; }
static int multiply(int a, int b) { return a * b; }
int without_prototype();

__attribute__((noinline)) static int machine(const char *code) {
  static void *const labels[] = {&&stop, &&increment, &&twice};
  int value = 0;
  goto *labels[*code++];
increment:
  value++;
  goto *labels[*code++];
twice:
  value *= 2;
  goto *labels[*code++];
stop:
  return value;
}

__attribute__((noinline)) const char *name(int n) {
  switch (n) {
  case 0: return "zero";
  case 1: return "one";
  case 2: case 3: return "few";
  case 4: return "four";
  default: return "many";
  }
}

int main(int argc, char **argv) {
  int (*const operations[])(int, int) = {add, multiply};
  printf("%d %d %d\n", depth(50000 + argc), operations[argc](6, 7), machine("\1\2\1\2\2"));
  for (int n = 0; n < 6; n++) puts(name(n * argc));
  long total = 0;
  // Without freeing each array, this would pass the memory limit.
  for (int round = 0; round < 2000; round++) {
    char scratch[100000 + round * argc];
    scratch[round] = round;
    total += scratch[round] + sizeof scratch;
  }
  printf("%ld %d %d\n", total, without_prototype(4, 5), argv[argc] == 0);
  fflush(stdout);
  assert(total < 0);
}

int without_prototype(a, b) int a, b;
{ return a - b; }
