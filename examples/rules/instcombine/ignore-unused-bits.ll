; passes: instcombine<no-verify-fixpoint>
; The `or` sets bit 8, and the `trunc` keeps only bits 0 to 7.

define i8 @low_byte(i32 %n) {
entry:
  %marked = or i32 %n, 256
  %low = trunc i32 %marked to i8
  ret i8 %low
}
