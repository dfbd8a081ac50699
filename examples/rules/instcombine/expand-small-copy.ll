; passes: instcombine<no-verify-fixpoint>
; A struct of 8 bytes is copied as one integer.

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @assign(ptr %to, ptr %from) {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 8, i1 false)
  ret void
}
