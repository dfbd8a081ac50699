; passes: make-unsigned

; -3 / 2 is -1, but the unsigned division gives 126.
define i8 @non-negative(i8 %total) {
entry:
  %half = sdiv i8 %total, 2
  ret i8 %half
}

; The range is -1 to 14.
define i64 @non-negative.range(i32 %code) {
entry:
  %digit = and i32 %code, 15
  %previous = add i32 %digit, -1
  %index = sext i32 %previous to i64
  ret i64 %index
}

; The phi is 5 only if undef is taken to be 5, and propagate-constant has not made it so yet.
define i8 @non-negative.undef(i1 %known) {
entry:
  br i1 %known, label %set, label %done

set:
  br label %done

done:
  %size = phi i8 [ 5, %set ], [ undef, %entry ]
  %half = ashr i8 %size, 1
  ret i8 %half
}
