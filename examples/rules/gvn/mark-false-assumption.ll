; passes: gvn
; In %negative the assumption is known to be false, so no correct run gets there.
declare void @llvm.assume(i1)

define i32 @sign(i32 %n) {
entry:
  %is.valid = icmp sge i32 %n, 0
  br i1 %is.valid, label %valid, label %negative

valid:
  ret i32 1

negative:
  call void @llvm.assume(i1 %is.valid)
  ret i32 -1
}
