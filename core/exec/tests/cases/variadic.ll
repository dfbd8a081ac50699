target triple = "x86_64-pc-linux-gnu"

define double @sum(i32 %pairs, ...) {
entry:
  %list = alloca [3 x i64]
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %left = phi i32 [%pairs, %entry], [%less, %loop]
  %total = phi double [0.0, %entry], [%more, %loop]
  %weight = va_arg ptr %list, double
  %whole = va_arg ptr %list, i32
  %count = sitofp i32 %whole to double
  %product = fmul double %weight, %count
  %more = fadd double %total, %product
  %less = sub i32 %left, 1
  %last = icmp eq i32 %less, 0
  br i1 %last, label %done, label %loop
done:
  ret double %more
}

; few 1 => 1.0
; few 2 => was not passed at va_arg
define double @few(i32 %n) { %r = call double (i32, ...) @sum(i32 %n, double 0.5, i32 2) ret double %r }

; past_the_registers => 14.0
define double @past_the_registers() {
  %r = call double (i32, ...) @sum(i32 7, double 0.5, i32 1, double 0.5, i32 2, double 0.5, i32 3,
    double 0.5, i32 4, double 0.5, i32 5, double 0.5, i32 6, double 0.5, i32 7)
  ret double %r
}
