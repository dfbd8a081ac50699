; A function that only computes keeps every promise about its effects, so none excuses a fault.

declare i8 @llvm.umax.i8(i8, i8)

define i8 @src.optimised(i8 %x) nofree norecurse nosync nounwind willreturn memory(none) {
  %r = tail call i8 @llvm.umax.i8(i8 %x, i8 1)
  ret i8 %r
}
define i8 @tgt.optimised(i8 %x) nofree norecurse nosync nounwind willreturn memory(none) {
  ret i8 %x
}
