; passes: codegenprepare
; The load can extend %n for free, if the addition is done in 64 bits.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @next(ptr %count) {
entry:
  %n = load i32, ptr %count
  %more = add nsw i32 %n, 1
  %index = sext i32 %more to i64
  ret i64 %index
}
