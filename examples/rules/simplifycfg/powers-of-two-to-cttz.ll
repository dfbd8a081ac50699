; passes: simplifycfg
; The cases are 2 to the powers 0, 1, 6 and 7: switch on the exponent instead.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @beep(i32)

define void @handle(i32 %flag) {
entry:
  switch i32 %flag, label %done [
    i32 1, label %read
    i32 2, label %write
    i32 64, label %create
    i32 128, label %lock
  ]

read:
  call void @beep(i32 1)
  br label %done

write:
  call void @beep(i32 2)
  br label %done

create:
  call void @beep(i32 3)
  br label %done

lock:
  call void @beep(i32 4)
  br label %done

done:
  ret void
}
