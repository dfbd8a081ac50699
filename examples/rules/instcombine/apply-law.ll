; passes: instcombine<no-verify-fixpoint>
; A shift is cheaper than a multiplication by a power of two.

define i32 @bytes_for(i32 %count) {
entry:
  %bytes = mul i32 %count, 8
  ret i32 %bytes
}
