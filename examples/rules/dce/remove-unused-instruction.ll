; passes: dce
; Nothing uses %area. Once it has gone, nothing uses %height either.

define i32 @width(i32 %left, i32 %right, i32 %top, i32 %bottom) {
entry:
  %width = sub i32 %right, %left
  %height = sub i32 %bottom, %top
  %area = mul i32 %width, %height
  ret i32 %width
}
