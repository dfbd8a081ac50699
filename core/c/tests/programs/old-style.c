double average();
int narrow(char);
count = 2;

main() {
    char *copy = malloc(4);
    register i = 3;
    strcpy(copy, "old");
    printf("%s %g %d %d %d\n", copy, average(1.5f, (char)2), later(i), narrow(300), count);
    return 0;
}

double average(x, c) float x; char c; { return (x + c) / 2; }
later(n) { return n * n; }
int narrow(c) char c; { return c; }
