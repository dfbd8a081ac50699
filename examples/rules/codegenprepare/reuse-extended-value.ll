; passes: codegenprepare
; %report needs both %sum and %wide. One register can hold both.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @show(i32, i64)

define void @both(i32 %a, i32 %b, i1 %loud) {
entry:
  %sum = add i32 %a, %b
  %wide = sext i32 %sum to i64
  br i1 %loud, label %report, label %done

report:
  call void @show(i32 %sum, i64 %wide)
  br label %done

done:
  ret void
}
