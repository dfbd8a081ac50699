; passes: codegenprepare
; The character is widened once, and then compared in a whole register.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @direction(i8 %key) {
entry:
  switch i8 %key, label %still [
    i8 97, label %left
    i8 100, label %right
  ]

left:
  ret i32 -1

right:
  ret i32 1

still:
  ret i32 0
}
