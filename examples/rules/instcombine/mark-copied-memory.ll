; passes: instcombine<no-verify-fixpoint>
; The call writes 48 bytes, so %record cannot be null.

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @clear(ptr %record) {
entry:
  call void @llvm.memset.p0.i64(ptr %record, i8 0, i64 48, i1 false)
  ret void
}
