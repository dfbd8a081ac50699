/* Read before every source: what a compiler has built in, written in C. */

#define __extension__
#define __phiscope__ 1
#define __SIZEOF_LONG_DOUBLE__ 16
#define __DECIMAL_DIG__ 21
#define __LDBL_DECIMAL_DIG__ 21
#define __LDBL_MANT_DIG__ 64
#define __LDBL_DIG__ 18
#define __LDBL_MIN_EXP__ (-16381)
#define __LDBL_MIN_10_EXP__ (-4931)
#define __LDBL_MAX_EXP__ 16384
#define __LDBL_MAX_10_EXP__ 4932
#define __LDBL_MAX__ 1.18973149535723176502e+4932L
#define __LDBL_NORM_MAX__ __LDBL_MAX__
#define __LDBL_MIN__ 3.36210314311209350626e-4932L
#define __LDBL_EPSILON__ 1.08420217248550443401e-19L
#define __LDBL_DENORM_MIN__ 3.64519953188247460253e-4951L
#define __STDC_NO_ATOMICS__ 1
#define __STDC_NO_THREADS__ 1

typedef struct __va_list_tag {
    unsigned gp_offset, fp_offset;
    void *overflow_arg_area, *reg_save_area;
} __builtin_va_list[1];

/* Marks a packed enum on its way through the parser. */
typedef int __packed_enum;

/* These are LLVM's intrinsics under C names. */
void __llvm_va_start(void *) __asm__("llvm.va_start.p0");
void __builtin_va_end(void *) __asm__("llvm.va_end.p0");
void __builtin_va_copy(void *, void *) __asm__("llvm.va_copy.p0");
_Noreturn void __builtin_trap(void) __asm__("llvm.trap");
unsigned short __builtin_bswap16(unsigned short) __asm__("llvm.bswap.i16");
unsigned __builtin_bswap32(unsigned) __asm__("llvm.bswap.i32");
unsigned long __builtin_bswap64(unsigned long) __asm__("llvm.bswap.i64");
int __builtin_popcount(unsigned) __asm__("llvm.ctpop.i32");
long __llvm_ctpop64(unsigned long) __asm__("llvm.ctpop.i64");
int __llvm_ctlz32(unsigned, _Bool) __asm__("llvm.ctlz.i32");
long __llvm_ctlz64(unsigned long, _Bool) __asm__("llvm.ctlz.i64");
int __llvm_cttz32(unsigned, _Bool) __asm__("llvm.cttz.i32");
long __llvm_cttz64(unsigned long, _Bool) __asm__("llvm.cttz.i64");

#define __builtin_popcountl(x) ((int)__llvm_ctpop64(x))
#define __builtin_popcountll(x) ((int)__llvm_ctpop64(x))
#define __builtin_parity(x) (__builtin_popcount(x) & 1)
#define __builtin_parityl(x) (__builtin_popcountl(x) & 1)
#define __builtin_parityll(x) (__builtin_popcountl(x) & 1)
#define __builtin_clz(x) __llvm_ctlz32(x, 1)
#define __builtin_clzl(x) ((int)__llvm_ctlz64(x, 1))
#define __builtin_clzll(x) ((int)__llvm_ctlz64(x, 1))
#define __builtin_ctz(x) __llvm_cttz32(x, 1)
#define __builtin_ctzl(x) ((int)__llvm_cttz64(x, 1))
#define __builtin_ctzll(x) ((int)__llvm_cttz64(x, 1))
#define __builtin_clrsb(x) ({ int __n = (x); __llvm_ctlz32(__n < 0 ? ~__n : __n, 0) - 1; })
#define __builtin_clrsbl(x) ({ long __n = (x); (int)__llvm_ctlz64(__n < 0 ? ~__n : __n, 0) - 1; })
#define __builtin_clrsbll(x) __builtin_clrsbl(x)

#define __builtin_expect(x, likely) ((long)((likely), (x)))
#define __builtin_assume(x) ((void)0)
#define __builtin_prefetch(address, ...) ((void)(address))

#define __builtin_inf() (1.0 / 0.0)
#define __builtin_inff() (1.0f / 0.0f)
#define __builtin_infl() (1.0L / 0.0L)
#define __builtin_huge_val() __builtin_inf()
#define __builtin_huge_valf() __builtin_inff()
#define __builtin_huge_vall() __builtin_infl()
#define __builtin_isnan(x) ({ __auto_type __x = (x); __x != __x; })
#define __builtin_isfinite(x) ({ __auto_type __x = (x); __x - __x == 0; })
#define __builtin_isinf(x) ({ __auto_type __x = (x); __x == __builtin_inf() || __x == -__builtin_inf(); })
#define __builtin_isinff(x) __builtin_isinf((float)(x))
#define __builtin_isinfl(x) __builtin_isinf((long double)(x))
#define __builtin_signbit(x) (((union { double __d; long __l; }){ (x) }).__l < 0)

#define __builtin_creal(z) (__real__ +(double _Complex)(z))
#define __builtin_crealf(z) (__real__ +(float _Complex)(z))
#define __builtin_creall(z) (__real__ +(long double _Complex)(z))
#define __builtin_cimag(z) (__imag__ +(double _Complex)(z))
#define __builtin_cimagf(z) (__imag__ +(float _Complex)(z))
#define __builtin_cimagl(z) (__imag__ +(long double _Complex)(z))
#define __builtin_conj(z) (~(double _Complex)(z))
#define __builtin_conjf(z) (~(float _Complex)(z))
#define __builtin_conjl(z) (~(long double _Complex)(z))

/* No sum, difference or product of 64-bit numbers is ambiguous in 128 bits. */
#define __overflows(a, op, b, result) ({ \
    _Static_assert(sizeof((a) + (b) + *(result)) <= 8, "overflow of __int128 cannot be checked"); \
    __auto_type __exact = (unsigned __int128)(a) op (unsigned __int128)(b); \
    (_Bool)((*(result) = __exact) != __exact); })
#define __builtin_add_overflow(a, b, result) __overflows(a, +, b, result)
#define __builtin_sub_overflow(a, b, result) __overflows(a, -, b, result)
#define __builtin_mul_overflow(a, b, result) __overflows(a, *, b, result)

/* Each is the library's function of the same name, which may also be called undeclared. */
_Noreturn void __builtin_abort(void);
_Noreturn void __builtin_exit(int);
int __builtin_abs(int), __builtin_ffs(int), __builtin_ffsl(long), __builtin_ffsll(long long);
long __builtin_labs(long);
long long __builtin_llabs(long long);
void *__builtin_malloc(unsigned long), *__builtin_calloc(unsigned long, unsigned long);
void *__builtin_realloc(void *, unsigned long), __builtin_free(void *);
void *__builtin_memcpy(void *, const void *, unsigned long);
void *__builtin_memmove(void *, const void *, unsigned long);
void *__builtin_memset(void *, int, unsigned long);
void *__builtin_memchr(const void *, int, unsigned long);
int __builtin_memcmp(const void *, const void *, unsigned long);
unsigned long __builtin_strlen(const char *);
int __builtin_strcmp(const char *, const char *);
int __builtin_strncmp(const char *, const char *, unsigned long);
char *__builtin_strcpy(char *, const char *), *__builtin_strcat(char *, const char *);
char *__builtin_strncpy(char *, const char *, unsigned long);
char *__builtin_strchr(const char *, int), *__builtin_strrchr(const char *, int);
char *__builtin_strstr(const char *, const char *);
int __builtin_printf(const char *, ...), __builtin_sprintf(char *, const char *, ...);
int __builtin_snprintf(char *, unsigned long, const char *, ...);
int __builtin_scanf(const char *, ...), __builtin_atoi(const char *);
int __builtin_puts(const char *), __builtin_putchar(int), __builtin_getchar(void);
int __builtin_isalpha(int), __builtin_isdigit(int), __builtin_isspace(int), __builtin_isprint(int);
int __builtin_tolower(int), __builtin_toupper(int);
double __builtin_fabs(double), __builtin_sqrt(double), __builtin_pow(double, double);
double __builtin_sin(double), __builtin_cos(double), __builtin_floor(double);
double __builtin_copysign(double, double), __builtin_nan(const char *);
float __builtin_fabsf(float), __builtin_sqrtf(float), __builtin_nanf(const char *);
long double __builtin_fabsl(long double);
