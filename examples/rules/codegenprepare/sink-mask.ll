; passes: codegenprepare
; One instruction can test the bit, if the `and` is next to the comparison.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @is_clear(i32 %flags, i1 %wanted) {
entry:
  %bit = and i32 %flags, 4
  br i1 %wanted, label %test, label %skip

test:
  %clear = icmp eq i32 %bit, 0
  ret i1 %clear

skip:
  ret i1 false
}
