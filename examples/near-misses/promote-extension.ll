; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Without `nsw`, the largest %n gives a negative sum in 32 bits, and a positive one in 64.
define i64 @no-overflow(ptr %count) {
entry:
  %n = load i32, ptr %count
  %more = add i32 %n, 1
  %index = sext i32 %more to i64
  ret i64 %index
}
