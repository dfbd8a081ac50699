; passes: remove-trivial-phi

; %sum is the only real input, but it does not exist on the other path.
define i32 @available(i1 %add, i32 %a) {
entry:
  br i1 %add, label %compute, label %done

compute:
  %sum = add i32 %a, 1
  br label %done

done:
  %result = phi i32 [ %sum, %compute ], [ undef, %entry ]
  ret i32 %result
}

; %a may be poison, and the program's result on the other path was only undef.
define i32 @not-poison(i1 %use, i32 %a) {
entry:
  br i1 %use, label %take, label %done

take:
  br label %done

done:
  %result = phi i32 [ %a, %take ], [ undef, %entry ]
  ret i32 %result
}
