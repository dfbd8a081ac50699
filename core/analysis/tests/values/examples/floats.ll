; Floats.

define void @constants() {
  %inexact = fadd double 0.1, 0.2 ; → 0x3FD3333333333334
  %infinite = fdiv float 1.0, 0.0 ; → 0x7FF0000000000000
  %rest = frem double -5.5, 2.0 ; → -1.500000e+00
  %negated = fneg double 0.0 ; → -0.000000e+00
  %rounded = fptrunc double 0.1 to float ; → 0x3FB99999A0000000
  %extended = fpext double 1.0 to x86_fp80 ; → 0xK3FFF8000000000000000
  %to_even = sitofp i32 -16777217 to float ; → 0xC170000000000000
  %chopped = fptosi double -128.9 to i8 ; → -128
  %too_big = fptosi double 128.0 to i8 ; → poison
  %to_zero = fptoui double -0.5 to i8 ; → 0
  %negative = fptoui double -1.0 to i8 ; → poison
  %bits = bitcast float 1.0 to i32 ; → 1065353216
  %zeros = fcmp oeq double 0.0, -0.0 ; → true
  %nan = fcmp oge double 0x7FF8000000000000, 1.0 ; → false
  %floor = call double @llvm.floor.f64(double -1.5) ; → -2.000000e+00
  %fused = call double @llvm.fma.f64(double 0.1, double 10.0, double -1.0) ; → 0x3C90000000000000
  ret void
}

define void @identities(double %x, i32 %n) {
  %plus_zero = fadd double %x, 0.0 ; stays
  %plus_negative_zero = fadd double %x, -0.0 ; → %x
  %any_zero = fadd nsz double %x, 0.0 ; → %x
  %minus_zero = fsub double %x, 0.0 ; → %x
  %once = fmul double 1.0, %x ; → %x
  %times_zero = fmul double %x, 0.0 ; stays
  %difference = fsub double %x, %x ; stays
  %no_nan = fsub nnan double %x, %x ; → 0.000000e+00
  %same = fcmp oeq double %x, %x ; stays
  %same_or_nan = fcmp ueq double %x, %x ; → true
  %whole = uitofp i32 %n to double
  %is_negative = fcmp olt double %whole, 0.0 ; → false
  %is_number = fcmp ord double %whole, 0.0 ; → true
  %size = call double @llvm.fabs.f64(double %x)
  %may_be_nan = fcmp oge double %size, 0.0 ; stays
  ret void
}
