; passes: instcombine<no-verify-fixpoint>
; C widens a char before it switches on it, but both cases fit in 8 bits.

define i32 @sign(i8 %c) {
entry:
  %code = zext i8 %c to i32
  switch i32 %code, label %other [
    i32 43, label %plus
    i32 45, label %minus
  ]

plus:
  ret i32 1

minus:
  ret i32 -1

other:
  ret i32 0
}
