; passes: remove-dead-cycle

; The function returns %more, so the whole cycle is live.
define i32 @unmarked(i32 %n) {
entry:
  br label %loop

loop:
  %sum = phi i32 [ 1, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %sum
  %again = icmp slt i32 %more, %n
  br i1 %again, label %loop, label %done

done:
  ret i32 %more
}

declare i1 @has_next()

; The cycle is dead, but so is %mean, which divides by one of its values and must go first.
define void @no-other-user(i32 %total) {
entry:
  br label %loop

loop:
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %count, 1
  %again = call i1 @has_next()
  br i1 %again, label %loop, label %done

done:
  %mean = udiv i32 %total, %more
  ret void
}
