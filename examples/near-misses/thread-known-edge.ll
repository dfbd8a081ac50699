; passes: jump-threading

declare void @work()
declare i1 @ask()
declare void @barrier() convergent
declare token @llvm.call.preallocated.setup(i32)
declare ptr @llvm.call.preallocated.arg(token, i32)

define void @cheap(i1 %c) {
entry:
  br i1 %c, label %other, label %check
other:
  %asked = call i1 @ask()
  br label %check
check:
  %known = phi i1 [ true, %entry ], [ %asked, %other ]
  call void @work()
  call void @work()
  br i1 %known, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @copyable(i1 %c) {
entry:
  br i1 %c, label %other, label %check
other:
  %asked = call i1 @ask()
  br label %check
check:
  %known = phi i1 [ true, %entry ], [ %asked, %other ]
  call void @barrier()
  br i1 %known, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @no-token(i1 %c) {
entry:
  br i1 %c, label %other, label %check
other:
  %asked = call i1 @ask()
  br label %check
check:
  %known = phi i1 [ true, %entry ], [ %asked, %other ]
  %token = call token @llvm.call.preallocated.setup(i32 1)
  br i1 %known, label %then, label %done
then:
  %slot = call ptr @llvm.call.preallocated.arg(token %token, i32 0) preallocated(i32)
  br label %done
done:
  ret void
}

define void @redirectable(ptr %to) {
entry:
  indirectbr ptr %to, [label %other, label %check]
other:
  %asked = call i1 @ask()
  br label %check
check:
  %known = phi i1 [ true, %entry ], [ %asked, %other ]
  br i1 %known, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @leads-on() {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ %asked, %loop ]
  %asked = call i1 @ask()
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @not-loop-header() {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ %asked, %body ]
  br i1 %again, label %body, label %done
body:
  %asked = call i1 @ask()
  br label %loop
done:
  ret void
}
