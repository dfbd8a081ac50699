; passes: gvn
; `a + b` and `b + a` get one value number. The two products then have equal operands, and so they
; get one number too.
define i32 @area(i32 %a, i32 %b, i1 %again) {
entry:
  %side = add i32 %a, %b
  %first = mul i32 %side, 3
  br i1 %again, label %more, label %done

more:
  %same = add i32 %b, %a
  %second = mul i32 %same, 3
  %total = add i32 %first, %second
  ret i32 %total

done:
  ret i32 %first
}
