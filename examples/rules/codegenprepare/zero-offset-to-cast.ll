; passes: codegenprepare
; The first field of a point is at the address of the point itself.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%Point = type { i32, i32 }

define i32 @across(ptr %point) {
entry:
  %field = getelementptr inbounds %Point, ptr %point, i32 0, i32 0
  %x = load i32, ptr %field
  ret i32 %x
}
