; passes: instcombine<no-verify-fixpoint>
; Nothing uses %area.

define i32 @width_of(i32 %width, i32 %height) {
entry:
  %area = mul i32 %width, %height
  ret i32 %width
}
