; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @cheap-to-repeat(float %a, float %b, i1 %c) "use-soft-float"="true" {
entry:
  %less = fcmp olt float %a, %b
  br i1 %c, label %later, label %done
later:
  ret i1 %less
done:
  ret i1 false
}
