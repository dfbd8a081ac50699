; passes: codegenprepare
; Both addresses are 40 bytes into a row, so it is enough to choose the row.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @sixth(ptr %upper, ptr %lower, i1 %above) {
entry:
  %first = getelementptr inbounds i64, ptr %upper, i64 5
  %second = getelementptr inbounds i64, ptr %lower, i64 5
  %cell = select i1 %above, ptr %first, ptr %second
  %value = load i64, ptr %cell
  ret i64 %value
}
