; passes: jump-threading
; An index below 10 is below 20, so only %large needs the guard.

declare void @llvm.experimental.guard(i1, ...)
declare void @note(i32)

define void @lookup(i32 %index) {
entry:
  %is.small = icmp slt i32 %index, 10
  br i1 %is.small, label %small, label %large

small:
  call void @note(i32 0)
  br label %access

large:
  call void @note(i32 1)
  br label %access

access:
  %fits = icmp slt i32 %index, 20
  call void (i1, ...) @llvm.experimental.guard(i1 %fits) [ "deopt"() ]
  ret void
}
