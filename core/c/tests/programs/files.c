#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static void show(const char *what, long result, FILE *file) {
  printf("%s %ld: at %ld, end %d, error %d\n", what, result, ftell(file), feof(file), ferror(file));
}

int main(void) {
  char name[L_tmpnam], line[8];
  FILE *file = fopen(tmpnam(name), "w");
  fputs("one two three\n", file);
  fputc('4', file);
  show("fprintf", fprintf(file, "%d 0x1f", 2), file);
  show("getc while writing", getc(file), file);
  fclose(file);

  file = fopen(name, "a");
  show("append", fwrite("\nlast", 5, 1, file), file);
  fclose(file);

  file = fopen(name, "r");
  while (fgets(line, sizeof line, file)) printf("[%s]", line);
  show("fputc while reading", fputc('x', file), file);
  rewind(file);
  show("getc", fgetc(file), file);
  show("ungetc", ungetc('O', file), file);
  int first, second;
  show("fscanf", fscanf(file, "%7s two %*s %d %i", line, &first, &second), file);
  printf("%s %d %d\n", line, first, second);
  show("no number", fscanf(file, "%d", &first), file);
  show("to the last byte", fscanf(file, "%4s", line), file);
  show("past it", fscanf(file, "%d", &first), file);
  show("fseek", fseek(file, -5, SEEK_END), file);
  show("before the start", fseek(file, -99, SEEK_CUR), file);
  printf("removed %d\n", remove(name));
  show("fread", fread(line, 2, 4, file), file);
  fclose(file);
  file = fopen(name, "r");
  printf("gone %d %d\n", file == NULL, errno == ENOENT);

  file = tmpfile();
  fseek(file, 3, SEEK_SET);
  fputs("7", file);
  rewind(file);
  show("a hole", getc(file) + getc(file) + getc(file), file);
  show("a number at the end", fscanf(file, "%d", &first), file);
  fclose(file);

  fflush(stdout);
  return write(STDOUT_FILENO, "written\n...", 8) - 8;
}
