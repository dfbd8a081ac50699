; passes: instcombine<no-verify-fixpoint>
; A byte is at most 255, so adding 1 to it cannot overflow 32 bits.

define i32 @next_code(i8 %byte) {
entry:
  %code = zext i8 %byte to i32
  %next = add i32 %code, 1
  ret i32 %next
}
