; passes: instcombine<no-verify-fixpoint>
; The field y is 4 bytes into a point.

%point = type { i32, i32 }

define i32 @y_of(ptr %points, i64 %i) {
entry:
  %field = getelementptr %point, ptr %points, i64 %i, i32 1
  %y = load i32, ptr %field
  ret i32 %y
}
