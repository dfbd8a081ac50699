; passes: codegenprepare
; The load can extend %letter for free, if the extension is in its own block.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @code(ptr %text, i1 %wanted) {
entry:
  %letter = load i8, ptr %text
  br i1 %wanted, label %widen, label %skip

widen:
  %number = zext i8 %letter to i32
  ret i32 %number

skip:
  ret i32 0
}
