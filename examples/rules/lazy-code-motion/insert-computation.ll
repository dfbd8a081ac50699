; passes: lazy-code-motion
; The path through %report computes the area twice. The other path gets the computation on its
; edge, and then %done needs none.
declare void @log(i32)

define i32 @area(i32 %width, i32 %height, i1 %verbose) {
entry:
  br i1 %verbose, label %report, label %done

report:
  %shown = mul i32 %width, %height
  call void @log(i32 %shown)
  br label %done

done:
  %area = mul i32 %width, %height
  ret i32 %area
}
