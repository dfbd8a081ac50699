; passes: instcombine<no-verify-fixpoint>
; The loop counts its turns, but nothing reads the count.

declare i1 @more()

define void @drain() {
entry:
  br label %loop

loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  %again = call i1 @more()
  br i1 %again, label %loop, label %done

done:
  ret void
}
