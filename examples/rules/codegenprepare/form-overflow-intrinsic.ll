; passes: codegenprepare
; The sum is less than %a exactly when the addition wraps around.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @saturating_add(i32 %a, i32 %b) {
entry:
  %sum = add i32 %a, %b
  %wrapped = icmp ult i32 %sum, %a
  %result = select i1 %wrapped, i32 -1, i32 %sum
  ret i32 %result
}
