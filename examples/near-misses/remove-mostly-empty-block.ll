; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @ask()
declare i1 @more()

define i32 @phis-agree(i1 %c) {
entry:
  br i1 %c, label %hop, label %done
hop:
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ 1, %hop ]
  ret i32 %r
}

define i32 @phis-stay-local(i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  %asked = call i32 @ask()
  br label %join
join:
  %n = phi i32 [ 0, %entry ], [ %asked, %other ]
  br label %done
done:
  ret i32 %n
}

define void @not-preheader(i1 %c) {
entry:
  br i1 %c, label %before, label %done
before:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

define i32 @not-cold(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 0, label %zero
    i32 1, label %one
  ]
zero:
  br label %done
one:
  br label %done
other:
  br label %done
done:
  %r = phi i32 [ 5, %zero ], [ 6, %one ], [ 7, %other ]
  ret i32 %r
}
