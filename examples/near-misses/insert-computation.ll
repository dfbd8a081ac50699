; passes: insert-computation

declare void @log(i32)
declare void @exit_if_zero(i32)

; The call may end the program, and so keep the second division from dividing by zero.
define i32 @no-new-trap(i32 %total, i32 %count, i1 %verbose) {
entry:
  br i1 %verbose, label %report, label %done

report:
  %shown = udiv i32 %total, %count
  call void @log(i32 %shown)
  br label %done

done:
  call void @exit_if_zero(i32 %count)
  %mean = udiv i32 %total, %count
  ret i32 %mean
}

; The product is the same on every turn, but the loop may run no turn at all.
define void @anticipated(i32 %width, i32 %height, i32 %turns) {
entry:
  br label %test

test:
  %turn = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp ult i32 %turn, %turns
  br i1 %again, label %body, label %done

body:
  %area = mul i32 %width, %height
  call void @log(i32 %area)
  %next = add i32 %turn, 1
  br label %test

done:
  ret void
}
