; passes: sccp
; The shift leaves only 8 bits, and the mask keeps them all.
define i32 @top_byte(i32 %word) {
entry:
  %top = lshr i32 %word, 24
  %byte = and i32 %top, 255
  ret i32 %byte
}
