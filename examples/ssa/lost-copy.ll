; passes: out-of-ssa
; The lost copy
; %done needs the old %i, so the copy
; i = next must run only on the back edge.

define i32 @last_index(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %i
}
