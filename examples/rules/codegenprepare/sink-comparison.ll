; passes: codegenprepare
; The call would overwrite the flags, so %later compares again.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @log_request()

define i32 @serve(i32 %size, i1 %open) {
entry:
  %large = icmp ugt i32 %size, 100
  call void @log_request()
  br i1 %open, label %later, label %refuse

later:
  br i1 %large, label %refuse, label %accept

accept:
  ret i32 1

refuse:
  ret i32 0
}
