; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @free(i32 %n, i1 %c) {
entry:
  %wide = sext i32 %n to i64
  br i1 %c, label %later, label %done
later:
  ret i64 %wide
done:
  ret i64 0
}
