; passes: early-cse
; The walk meets each instruction once. %twice still has a use when it is met, so it stays.
define i32 @spare(i32 %n) {
entry:
  %twice = shl i32 %n, 1
  %spare = add i32 %twice, 1
  ret i32 %n
}
