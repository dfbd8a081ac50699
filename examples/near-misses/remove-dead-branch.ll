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

; The loop computes nothing that is used, but it never ends if %n is odd.
define void @unmarked.loop(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

; The branch is dead, but the division is still there, and only the branch keeps it from 0.
define void @nothing-depends(i32 %total, i32 %count) {
entry:
  %any = icmp ne i32 %count, 0
  br i1 %any, label %divide, label %empty

empty:
  br label %done

divide:
  %mean = udiv i32 %total, %count
  br label %done

done:
  ret void
}
