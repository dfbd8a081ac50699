; passes: codegenprepare
; In 64 bits, the load can add the 1 as part of its address.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i8 @following(ptr %text, i32 %i) {
entry:
  %next = add nsw i32 %i, 1
  %index = sext i32 %next to i64
  %place = getelementptr i8, ptr %text, i64 %index
  %letter = load i8, ptr %place
  ret i8 %letter
}
