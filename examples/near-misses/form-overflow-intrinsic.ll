; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The subtraction is done only after the branch.
define i32 @same-block(i32 %a, i32 %b) {
entry:
  %short = icmp ult i32 %a, %b
  br i1 %short, label %none, label %some

some:
  %rest = sub i32 %a, %b
  ret i32 %rest

none:
  ret i32 0
}
