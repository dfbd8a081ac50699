; passes: remove-single-entry-phis
; Only %entry leads to %done, so %result is just %twice.

define i32 @double(i32 %n) {
entry:
  %twice = shl i32 %n, 1
  br label %done

done:
  %result = phi i32 [ %twice, %entry ]
  ret i32 %result
}
