#include <strings.h>

size_t strnlen(const char *, size_t);
char *strndup(const char *, size_t);
void *mempcpy(void *, const void *, size_t);
char *stpcpy(char *, const char *);
char *strsep(char **, const char *);
char *strtok_r(char *, const char *, char **);
