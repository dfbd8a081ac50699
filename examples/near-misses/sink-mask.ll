; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; %bit is also returned.
define i32 @only-tested(i32 %flags, i1 %wanted) {
entry:
  %bit = and i32 %flags, 4
  br i1 %wanted, label %test, label %skip

test:
  %clear = icmp eq i32 %bit, 0
  %number = zext i1 %clear to i32
  ret i32 %number

skip:
  ret i32 %bit
}

; Both %flags and %wanted would have to stay in registers.
define i1 @no-more-registers(i32 %flags, i32 %wanted, i1 %ask) {
entry:
  %bits = and i32 %flags, %wanted
  br i1 %ask, label %test, label %skip

test:
  %clear = icmp eq i32 %bits, 0
  ret i1 %clear

skip:
  ret i1 false
}
