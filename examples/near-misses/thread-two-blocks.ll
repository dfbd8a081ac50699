; passes: jump-threading

declare void @work()
declare i1 @ask()
declare i32 @count()

define void @one-edge(i32 %way, i1 %d) {
entry:
  switch i32 %way, label %middle [
    i32 0, label %left
    i32 1, label %right
  ]
left:
  call void @work()
  br label %middle
right:
  %counted = call i32 @count()
  br label %middle
middle:
  %n = phi i32 [ 0, %entry ], [ 0, %left ], [ %counted, %right ]
  br i1 %d, label %check, label %done
check:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @cheap(i1 %c, i1 %d) {
entry:
  br i1 %c, label %other, label %middle
other:
  %counted = call i32 @count()
  br label %middle
middle:
  %n = phi i32 [ 0, %entry ], [ %counted, %other ]
  call void @work()
  br i1 %d, label %check, label %done
check:
  call void @work()
  %none = icmp eq i32 %n, 0
  br i1 %none, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}
