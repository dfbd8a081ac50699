; Laws of floats that a pattern cannot spell. Each function's `%r` is simplified.

define half @float-infinite-operand.sum(half %x) {
  %r = fadd nnan half %x, 0xH7C00
  ret half %r
}

define half @float-infinite-operand.difference(half %x) {
  %r = fsub nnan half %x, 0xH7C00
  ret half %r
}

define half @fmul-square-roots(half %x) {
  %root = call half @llvm.sqrt.f16(half %x)
  %r = fmul reassoc nnan nsz half %root, %root
  ret half %r
}

define half @constrained-arithmetic(half %x) strictfp {
  %r = call half @llvm.experimental.constrained.fadd.f16(half %x, half -0.0, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret half %r
}

define i1 @fcmp-possible-values.promised(half nofpclass(inf) %x) {
  %r = fcmp oeq half %x, 0xH7C00
  ret i1 %r
}

define i1 @fcmp-min-max(half %x) {
  %at_least_two = call half @llvm.maxnum.f16(half %x, half 2.0)
  %r = fcmp ogt half %at_least_two, 1.0
  ret i1 %r
}

define i1 @fcmp-after-branch(half %x) {
  %large = fcmp ogt half %x, 2.0
  br i1 %large, label %then, label %else
then:
  %r = fcmp olt half %x, 1.0
  ret i1 %r
else:
  ret i1 false
}

define i1 @logic-of-nan-test.and(half %x, half %y) {
  %is_number = fcmp ord half %x, 0.0
  %size = call half @llvm.fabs.f16(half %x)
  %less = fcmp olt half %size, %y
  %r = and i1 %is_number, %less
  ret i1 %r
}

define i1 @logic-of-nan-test.or(half %x, half %y) {
  %is_number = fcmp ord half %x, 0.0
  %less_or_nan = fcmp ult half %y, %x
  %r = or i1 %less_or_nan, %is_number
  ret i1 %r
}

define half @select-by-float-equality(half %x) {
  %is_two = fcmp oeq half %x, 2.0
  %r = select i1 %is_two, half 2.0, half %x
  ret half %r
}

define half @float-min-max-constant.infinity(half %x) {
  %r = call half @llvm.minimum.f16(half %x, half 0xH7C00)
  ret half %r
}

define half @float-min-max-constant.greatest(half %x) {
  %r = call nnan ninf half @llvm.maxnum.f16(half %x, half 0xH7BFF)
  ret half %r
}

define half @inverse-functions(half %x) {
  %power = call half @llvm.exp2.f16(half %x)
  %r = call reassoc half @llvm.log2.f16(half %power)
  ret half %r
}

define half @powi-zero-or-one(half %x) {
  %r = call half @llvm.powi.f16.i32(half %x, i32 0)
  ret half %r
}

define half @ldexp-unchanged(half %x) {
  %r = call half @llvm.ldexp.f16.i32(half %x, i32 0)
  ret half %r
}

define half @fma-nan(half %x) {
  %r = call half @llvm.fma.f16(half %x, half 0xH7E00, half 1.0)
  ret half %r
}

define i1 @class-test-settled(half %x) {
  %r = call i1 @llvm.is.fpclass.f16(half %x, i32 1023)
  ret i1 %r
}
