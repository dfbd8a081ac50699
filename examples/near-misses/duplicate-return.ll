; passes: codegenprepare

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i8 @work()

define i8 @marked-tail(i1 %c, ptr %p) {
entry:
  br i1 %c, label %slow, label %done
slow:
  %r = call i8 @work()
  br label %done
done:
  %result = phi i8 [ 0, %entry ], [ %r, %slow ]
  ret i8 %result
}

define i8 @only-returned(i1 %c, ptr %p) {
entry:
  br i1 %c, label %slow, label %done
slow:
  %r = tail call i8 @work()
  store i8 %r, ptr %p
  br label %done
done:
  %result = phi i8 [ 0, %entry ], [ %r, %slow ]
  ret i8 %result
}

define zeroext i8 @same-convention(i1 %c, ptr %p) {
entry:
  br i1 %c, label %slow, label %done
slow:
  %r = tail call i8 @work()
  br label %done
done:
  %result = phi i8 [ 0, %entry ], [ %r, %slow ]
  ret i8 %result
}
