; passes: instcombine<no-verify-fixpoint>
; Both arms are constants, so both can be shifted now.

define i32 @bits_in_word(i1 %big) {
entry:
  %bytes = select i1 %big, i32 8, i32 4
  %bits = shl i32 %bytes, 3
  ret i32 %bits
}
