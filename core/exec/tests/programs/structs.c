#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct big { char tag; long values[4]; };
struct mixed { float x, y; int z; };
struct bits { unsigned low : 3; int middle : 7; unsigned : 2; unsigned high : 9; _Bool flag : 1; };
union pun { float real; uint32_t word; unsigned char bytes[4]; };
struct node { uintptr_t link; int value; };

__attribute__((noinline)) struct big doubled(struct big big) {
  for (int i = 0; i < 4; i++) big.values[i] *= 2;
  return big;
}

__attribute__((noinline)) struct bits half_set(int n) {
  struct bits bits;
  bits.middle = n;
  bits.flag = n & 1;
  bits.middle -= 70;
  return bits;
}

__attribute__((noinline)) long double total(int count, ...) {
  va_list list;
  va_start(list, count);
  long double sum = 0;
  while (count--) {
    sum += va_arg(list, int);
    sum += va_arg(list, struct mixed).y;
    sum += va_arg(list, long double);
    sum += va_arg(list, struct big).values[3];
    sum += va_arg(list, double);
    sum += va_arg(list, __int128) >> 64;
  }
  va_end(list);
  return sum;
}

int main(void) {
  struct big big;
  for (int i = 0; i < 4; i++) big.values[i] = i + 1;
  printf("%ld %ld\n", doubled(big).values[3], big.values[3]);
  struct bits bits = half_set(9), copy = bits;
  copy.high = 300;
  printf("%d %d %d\n", copy.middle, copy.flag, copy.high);
  struct mixed mixed = {1, 2.5f, 3};
  __int128 wide = (__int128)5 << 64;
  printf("%Lg\n", total(2, 1, mixed, 0.25L, big, 8.0, wide, 2, mixed, 0.5L, big, 16.0, wide));
  union pun pun = {.real = -1.5f};
  printf("%x %d\n", pun.word, pun.bytes[3]);

  // Each link is the exclusive or of its neighbours' addresses.
  struct node *head = 0;
  for (int i = 0; i < 1000; i++) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){(uintptr_t)head, i};
    if (head) head->link ^= (uintptr_t)node;
    head = node;
  }
  long sum = 0;
  for (uintptr_t before = 0, at = (uintptr_t)head; at;) {
    struct node *node = (struct node *)at;
    uintptr_t next = node->link ^ before;
    sum += node->value;
    free(node);
    before = at, at = next;
  }
  printf("%ld\n", sum);
}
