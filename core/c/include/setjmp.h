#ifndef _SETJMP_H
#define _SETJMP_H

typedef struct { long __saved[25]; } jmp_buf[1];

int _setjmp(jmp_buf);
#define setjmp(buffer) _setjmp(buffer)
_Noreturn void longjmp(jmp_buf, int);

#endif
