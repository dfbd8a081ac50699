; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x double> @one-condition(<2 x double> %a, <2 x double> %b) {
  %slow = fdiv <2 x double> %a, %b
  %c = fcmp olt <2 x double> %a, %b
  %r = select <2 x i1> %c, <2 x double> %slow, <2 x double> %a
  ret <2 x double> %r
}

define double @own-comparison(double %a, double %b, i32 %n) {
  %slow = fdiv double %a, %b
  %c = trunc i32 %n to i1
  %r = select i1 %c, double %slow, double 0.0
  ret double %r
}

define double @not-unpredictable(double %a, double %b, i32 %n) {
  %slow = fdiv double %a, %b
  %c = icmp ne i32 %n, 0
  %r = select i1 %c, double %slow, double 0.0, !unpredictable !0
  ret double %r
}

define double @not-for-size(double %a, double %b, i32 %n) optsize {
  %slow = fdiv double %a, %b
  %c = icmp ne i32 %n, 0
  %r = select i1 %c, double %slow, double 0.0
  ret double %r
}

!0 = !{}
