; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @note()

; No phi chooses between %upper and %lower.
define i64 @no-new-phi(ptr %upper, ptr %lower, i1 %above) {
entry:
  %first = getelementptr inbounds i64, ptr %upper, i64 5
  br i1 %above, label %read, label %below

below:
  %second = getelementptr inbounds i64, ptr %lower, i64 5
  call void @note()
  br label %read

read:
  %cell = phi ptr [ %first, %entry ], [ %second, %below ]
  %value = load i64, ptr %cell
  ret i64 %value
}
