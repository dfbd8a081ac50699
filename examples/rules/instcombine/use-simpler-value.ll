; passes: instcombine<no-verify-fixpoint>
; Adding 0 changes nothing.

define i32 @shifted(i32 %position) {
entry:
  %moved = add i32 %position, 0
  ret i32 %moved
}
