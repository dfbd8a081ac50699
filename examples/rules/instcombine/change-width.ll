; passes: instcombine<no-verify-fixpoint>
; C computes `byte + 1` as an int, but only the low 8 bits are kept.

target datalayout = "e-m:e-i64:64-n8:16:32:64"

define i8 @next(i8 %byte) {
entry:
  %wide = zext i8 %byte to i32
  %sum = add i32 %wide, 1
  %next = trunc i32 %sum to i8
  ret i8 %next
}
