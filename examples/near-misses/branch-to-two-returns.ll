; passes: branch-to-two-returns

declare void @beep()

; One side has a call to make before it returns.
define i32 @only-returns(i1 %first, i32 %a, i32 %b) {
entry:
  br i1 %first, label %take.a, label %take.b

take.a:
  call void @beep()
  ret i32 %a

take.b:
  ret i32 %b
}
