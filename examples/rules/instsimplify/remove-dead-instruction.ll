; passes: instsimplify
; Nothing uses %spare, and only %spare uses %twice.

define i32 @identity(i32 %n) {
entry:
  %twice = shl i32 %n, 1
  %spare = add i32 %twice, 1
  ret i32 %n
}
