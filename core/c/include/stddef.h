#ifndef _STDDEF_H
#define _STDDEF_H

typedef struct { long long __widest_integer; long double __widest_float; } max_align_t;

#endif
