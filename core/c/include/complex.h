#ifndef _COMPLEX_H
#define _COMPLEX_H

#define complex _Complex
#define _Complex_I 1.0if
#define I _Complex_I

#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))

/* Each function, for the type T whose names end in S. */
#define __REAL(T, S, name) T name##S(T complex);
#define __F(T, S, name) T complex name##S(T complex);
#define __FUNCTIONS(T, S) \
    __REAL(T, S, cabs) __REAL(T, S, carg) __REAL(T, S, creal) __REAL(T, S, cimag) \
    __F(T, S, cacos) __F(T, S, casin) __F(T, S, catan) __F(T, S, ccos) __F(T, S, csin) \
    __F(T, S, ctan) __F(T, S, cacosh) __F(T, S, casinh) __F(T, S, catanh) __F(T, S, ccosh) \
    __F(T, S, csinh) __F(T, S, ctanh) __F(T, S, cexp) __F(T, S, clog) __F(T, S, csqrt) \
    __F(T, S, conj) __F(T, S, cproj) T complex cpow##S(T complex, T complex);

__FUNCTIONS(double, )
__FUNCTIONS(float, f)
__FUNCTIONS(long double, l)
#undef __FUNCTIONS
#undef __F
#undef __REAL

#define creal(z) __builtin_creal(z)
#define crealf(z) __builtin_crealf(z)
#define creall(z) __builtin_creall(z)
#define cimag(z) __builtin_cimag(z)
#define cimagf(z) __builtin_cimagf(z)
#define cimagl(z) __builtin_cimagl(z)
#define conj(z) __builtin_conj(z)
#define conjf(z) __builtin_conjf(z)
#define conjl(z) __builtin_conjl(z)

#endif
