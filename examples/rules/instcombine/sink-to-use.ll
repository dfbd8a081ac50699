; passes: instcombine<no-verify-fixpoint>
; Only one path needs %area.

define i32 @area_if(i1 %wanted, i32 %width, i32 %height) {
entry:
  %area = mul i32 %width, %height
  br i1 %wanted, label %yes, label %no

yes:
  ret i32 %area

no:
  ret i32 0
}
