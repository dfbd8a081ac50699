; passes: inline
; In the copy of @area, the width is the constant 1, so the multiplication is not needed.
define i32 @strip(i32 %length) {
entry:
  %size = call i32 @area(i32 %length, i32 1)
  ret i32 %size
}

define i32 @area(i32 %height, i32 %width) {
entry:
  %product = mul i32 %height, %width
  ret i32 %product
}
