; passes: reduce-switch-range

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @beep(i32)

; The cases are close enough already.
define void @sparse(i32 %key) {
entry:
  switch i32 %key, label %done [
    i32 0, label %case0
    i32 2, label %case2
    i32 4, label %case4
    i32 6, label %case6
  ]

case0:
  call void @beep(i32 1)
  br label %done

case2:
  call void @beep(i32 2)
  br label %done

case4:
  call void @beep(i32 3)
  br label %done

case6:
  call void @beep(i32 4)
  br label %done

done:
  ret void
}

; Halving the cases leaves them far apart.
define void @becomes-dense(i32 %key) {
entry:
  switch i32 %key, label %done [
    i32 0, label %case0
    i32 2, label %case2
    i32 400, label %case400
    i32 600, label %case600
  ]

case0:
  call void @beep(i32 1)
  br label %done

case2:
  call void @beep(i32 2)
  br label %done

case400:
  call void @beep(i32 3)
  br label %done

case600:
  call void @beep(i32 4)
  br label %done

done:
  ret void
}

; Three cases are compared one by one.
define void @enough-cases(i32 %key) {
entry:
  switch i32 %key, label %done [
    i32 0, label %case0
    i32 64, label %case64
    i32 128, label %case128
  ]

case0:
  call void @beep(i32 1)
  br label %done

case64:
  call void @beep(i32 2)
  br label %done

case128:
  call void @beep(i32 3)
  br label %done

done:
  ret void
}
