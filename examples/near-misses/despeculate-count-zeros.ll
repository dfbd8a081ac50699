; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i64 @llvm.cttz.i64(i64, i1)

define i64 @slow(i64 %seats) {
entry:
  %first = call i64 @llvm.cttz.i64(i64 %seats, i1 false)
  ret i64 %first
}
