; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The narrow value is stored in the other block.
define i64 @plain-uses(i32 %a, i32 %b, ptr %out, i1 %keep) {
entry:
  %sum = add i32 %a, %b
  %wide = sext i32 %sum to i64
  br i1 %keep, label %save, label %skip

save:
  store i32 %sum, ptr %out
  ret i64 %wide

skip:
  ret i64 0
}
