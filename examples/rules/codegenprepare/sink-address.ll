; passes: codegenprepare
; The load can add 40 to %row itself, if the addition is in its own block.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @sixth(ptr %row, i1 %wanted) {
entry:
  %cell = getelementptr inbounds i64, ptr %row, i64 5
  br i1 %wanted, label %read, label %skip

read:
  %value = load i64, ptr %cell
  ret i64 %value

skip:
  ret i64 0
}
