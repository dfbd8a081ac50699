#ifndef _MATH_H
#define _MATH_H

typedef float float_t;
typedef double double_t;

#define HUGE_VAL __builtin_inf()
#define HUGE_VALF __builtin_inff()
#define HUGE_VALL __builtin_infl()
#define INFINITY __builtin_inff()
#define NAN (0.0f / 0.0f)

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

int __fpclassifyf(float), __fpclassify(double), __fpclassifyl(long double);
#define fpclassify(x) \
    _Generic((x), float: __fpclassifyf, long double: __fpclassifyl, default: __fpclassify)(x)
#define isnormal(x) (fpclassify(x) == FP_NORMAL)
#define isnan(x) __builtin_isnan(x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) ({ __auto_type __x = (x); (__x == HUGE_VAL) - (__x == -HUGE_VAL); })
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define isunordered(x, y) (isnan(x) | isnan(y))

/* Each function, for the type T whose names end in S. */
#define __F(S, result, name, params) result name##S params;
#define __FUNCTIONS(T, S) \
    __F(S, T, acos, (T)) __F(S, T, asin, (T)) __F(S, T, atan, (T)) __F(S, T, cos, (T)) __F(S, T, sin, (T)) \
    __F(S, T, tan, (T)) __F(S, T, acosh, (T)) __F(S, T, asinh, (T)) __F(S, T, atanh, (T)) \
    __F(S, T, cosh, (T)) __F(S, T, sinh, (T)) __F(S, T, tanh, (T)) __F(S, T, exp, (T)) \
    __F(S, T, exp2, (T)) __F(S, T, expm1, (T)) __F(S, T, log, (T)) __F(S, T, log10, (T)) \
    __F(S, T, log1p, (T)) __F(S, T, log2, (T)) __F(S, T, logb, (T)) __F(S, T, cbrt, (T)) \
    __F(S, T, fabs, (T)) __F(S, T, sqrt, (T)) __F(S, T, erf, (T)) __F(S, T, erfc, (T)) \
    __F(S, T, lgamma, (T)) __F(S, T, tgamma, (T)) __F(S, T, ceil, (T)) __F(S, T, floor, (T)) \
    __F(S, T, nearbyint, (T)) __F(S, T, rint, (T)) __F(S, T, round, (T)) __F(S, T, trunc, (T)) \
    __F(S, T, atan2, (T, T)) __F(S, T, hypot, (T, T)) __F(S, T, pow, (T, T)) __F(S, T, fmod, (T, T)) \
    __F(S, T, remainder, (T, T)) __F(S, T, copysign, (T, T)) __F(S, T, nextafter, (T, T)) \
    __F(S, T, fdim, (T, T)) __F(S, T, fmax, (T, T)) __F(S, T, fmin, (T, T)) __F(S, T, fma, (T, T, T)) \
    __F(S, T, frexp, (T, int *)) __F(S, T, ldexp, (T, int)) __F(S, T, scalbn, (T, int)) \
    __F(S, T, modf, (T, T *)) __F(S, T, remquo, (T, T, int *)) __F(S, T, nan, (const char *)) \
    __F(S, int, ilogb, (T)) __F(S, long, lrint, (T)) __F(S, long, lround, (T)) \
    __F(S, long long, llrint, (T)) __F(S, long long, llround, (T))

__FUNCTIONS(double, )
__FUNCTIONS(float, f)
__FUNCTIONS(long double, l)
#undef __FUNCTIONS
#undef __F

#endif
