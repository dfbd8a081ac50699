; passes: remove-dead-branch

; The store is control dependent on the branch.
define void @unmarked(i1 %wanted, ptr %out) {
entry:
  br i1 %wanted, label %save, label %done

save:
  store i32 1, ptr %out
  br label %done

done:
  ret void
}

; Both arms are empty, but the branch decides which value the phi takes.
define i32 @unmarked.phi(i1 %negative) {
entry:
  br i1 %negative, label %minus, label %done

minus:
  br label %done

done:
  %sign = phi i32 [ -1, %minus ], [ 1, %entry ]
  ret i32 %sign
}

declare i1 @is_busy()

; A branch that closes a loop is always live. This one decides how often the function asks.
define void @unmarked.loop() {
entry:
  br label %loop

loop:
  %again = call i1 @is_busy()
  br i1 %again, label %loop, label %done

done:
  ret void
}

; The branch is dead, but the division is still there, and only the branch keeps it from 0.
define void @nothing-depends(i32 %total, i32 %count) {
entry:
  %any = icmp ne i32 %count, 0
  br i1 %any, label %divide, label %empty

divide:
  %mean = udiv i32 %total, %count
  br label %done

empty:
  br label %done

done:
  ret void
}
