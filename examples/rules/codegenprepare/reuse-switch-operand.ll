; passes: codegenprepare
; On the edge from %entry to %done, %key is 7.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @look_up(i32)

define i32 @translate(i32 %key) {
entry:
  switch i32 %key, label %other [
    i32 7, label %done
  ]

other:
  %found = call i32 @look_up(i32 %key)
  br label %done

done:
  %result = phi i32 [ 7, %entry ], [ %found, %other ]
  %twice = shl i32 %result, 1
  ret i32 %twice
}
