; Float intrinsics, the maths library, and functions that say how they treat floats.

declare double @sqrt(double)
declare float @cosf(float)
declare double @exp(double)

define void @library() {
  %root = call double @sqrt(double 6.25) ; → 2.500000e+00
  %single = call float @cosf(float 0.0) ; → 1.000000e+00
  %domain_error = call double @sqrt(double -1.0) ; stays
  %overflow = call double @exp(double 1000.0) ; stays
  %own_version = call double @sqrt(double 4.0) nobuiltin ; stays
  ret void
}

define void @intrinsics() {
  %power = call double @llvm.pow.f64(double 3.0, double 4.0) ; → 8.100000e+01
  %thousand = call float @llvm.exp10.f32(float 3.0) ; → 1.000000e+03
  %log_of_zero = call double @llvm.log.f64(double 0.0) ; → 0xFFF0000000000000
  %scaled = call double @llvm.ldexp.f64.i32(double 1.5, i32 3) ; → 1.200000e+01
  %parts = call { double, i32 } @llvm.frexp.f64.i32(double 12.0) ; → { double 7.500000e-01, i32 4 }
  %clamped = call i8 @llvm.fptosi.sat.i8.f64(double 300.0) ; → 127
  %is_infinite = call i1 @llvm.is.fpclass.f32(float 1.0, i32 516) ; → false
  %canonical = call float @llvm.canonicalize.f32(float 2.0) ; → 2.000000e+00
  %nan = call float @llvm.canonicalize.f32(float 0x7FF8000000000000) ; stays
  ret void
}

define void @choices(float %x) {
  %skips_nan = call float @llvm.minnum.f32(float %x, float 0x7FF8000000000000) ; → %x
  %keeps_nan = call float @llvm.minimum.f32(float %x, float 0x7FF8000000000000) ; → 0x7FF8000000000000
  %may_be_nan = call float @llvm.minnum.f32(float %x, float 0x7FF0000000000000) ; stays
  %no_nan = call nnan float @llvm.minnum.f32(float %x, float 0x7FF0000000000000) ; → %x
  ret void
}

; If `%x` is undef, its two uses may differ, and their product may be negative.
define void @squares(float %x, float noundef %y) {
  %square = fmul nnan float %x, %x
  %is_negative = fcmp olt float %square, 0.0 ; → false
  %size = call float @llvm.fabs.f32(float %square) ; stays
  %defined = fmul nnan float %y, %y
  %defined_size = call float @llvm.fabs.f32(float %defined) ; → %defined
  ret void
}

define void @flushing() "denormal-fp-math"="ieee,preserve-sign" {
  %product = fmul float 0xB6A0000000000000, 2.0 ; → -0.000000e+00
  %is_zero = fcmp oeq float 0x36A0000000000000, 0.0 ; → true
  ret void
}

define void @flushing_unknown() "denormal-fp-math"="dynamic,dynamic" {
  %product = fmul float 0x36A0000000000000, 2.0 ; stays
  ret void
}

define void @constrained(double %x) strictfp {
  %exact = call double @llvm.experimental.constrained.fadd.f64(double 1.0, double 2.0, metadata !"round.dynamic", metadata !"fpexcept.strict") ; → 3.000000e+00
  %raises = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0, metadata !"round.tonearest", metadata !"fpexcept.strict") ; stays
  %upward = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0, metadata !"round.upward", metadata !"fpexcept.ignore") ; → 0x3FD5555555555556
  %either_zero = call double @llvm.experimental.constrained.fsub.f64(double 1.0, double 1.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") ; stays
  %downward = call double @llvm.experimental.constrained.fadd.f64(double %x, double -0.0, metadata !"round.downward", metadata !"fpexcept.ignore") ; stays
  ret void
}
