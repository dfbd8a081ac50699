; %step feeds a cycle that it is no part of, and enters it at an instruction that is not a phi.

declare i1 @more()

define void @unused_sum(i1 %c) {
entry:
  br label %loop

loop:
  %step = phi i32 [ 1, %entry ], [ 2, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %sum, %step
  %again = call i1 @more()
  br i1 %again, label %loop, label %done

done:
  ret void
}
