; passes: sccp
; %turn is 0 or 1. Neither the case for 2 nor the default can be taken.
define i32 @player(i32 %moves) {
entry:
  %turn = and i32 %moves, 1
  switch i32 %turn, label %nobody [
    i32 0, label %white
    i32 1, label %black
    i32 2, label %referee
  ]

white:
  ret i32 10

black:
  ret i32 20

referee:
  ret i32 30

nobody:
  ret i32 -1
}
