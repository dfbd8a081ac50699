; passes: remove-mask

; The shift leaves 16 bits, and the mask keeps only 8.
define i32 @within-mask(i32 %word) {
entry:
  %top = lshr i32 %word, 16
  %byte = and i32 %top, 255
  ret i32 %byte
}
