; passes: codegenprepare
; Comparing %high with %low is the same machine instruction as subtracting them.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @room(i32 %low, i32 %high) {
entry:
  %ordered = icmp slt i32 %low, %high
  %gap = sub i32 %high, %low
  %result = select i1 %ordered, i32 %gap, i32 0
  ret i32 %result
}
