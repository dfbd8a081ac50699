; passes: jump-threading

declare void @work()
declare void @note(i32)

define void @one-use(i1 %c, i1 %d, i32 %x, i32 %y) {
entry:
  br i1 %c, label %other, label %check
other:
  %chosen = select i1 %d, i32 0, i32 %y
  call void @note(i32 %chosen)
  br label %check
check:
  %n = phi i32 [ %x, %entry ], [ %chosen, %other ]
  %none = icmp eq i32 %n, 0
  br i1 %none, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @arms-differ(i1 %c, i1 %d, i32 %x, i32 %y) {
entry:
  br i1 %c, label %other, label %check
other:
  %chosen = select i1 %d, i32 %x, i32 %y
  br label %check
check:
  %n = phi i32 [ %x, %entry ], [ %chosen, %other ]
  %none = icmp eq i32 %n, 0
  br i1 %none, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}
