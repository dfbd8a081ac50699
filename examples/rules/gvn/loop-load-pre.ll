; passes: gvn
; Only the rare call can change @limit, so the other iterations need not load it.
@limit = global i32 10

declare void @adjust()

define i32 @count(i32 %special) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %limit = load i32, ptr @limit
  %is.special = icmp eq i32 %i, %special
  br i1 %is.special, label %rare, label %latch

rare:
  call void @adjust()
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %done

done:
  ret i32 %next
}
