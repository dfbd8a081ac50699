; passes: powers-of-two-to-cttz

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @beep(i32)

; 96 has two bits set.
define void @powers-of-two(i32 %key) {
entry:
  switch i32 %key, label %done [
    i32 1, label %case1
    i32 2, label %case2
    i32 64, label %case64
    i32 96, label %case96
  ]

case1:
  call void @beep(i32 1)
  br label %done

case2:
  call void @beep(i32 2)
  br label %done

case64:
  call void @beep(i32 3)
  br label %done

case96:
  call void @beep(i32 4)
  br label %done

done:
  ret void
}

; The exponents are far apart too.
define void @becomes-dense(i32 %key) {
entry:
  switch i32 %key, label %done [
    i32 1, label %case1
    i32 256, label %case256
    i32 65536, label %case65536
    i32 16777216, label %case16777216
  ]

case1:
  call void @beep(i32 1)
  br label %done

case256:
  call void @beep(i32 2)
  br label %done

case65536:
  call void @beep(i32 3)
  br label %done

case16777216:
  call void @beep(i32 4)
  br label %done

done:
  ret void
}
