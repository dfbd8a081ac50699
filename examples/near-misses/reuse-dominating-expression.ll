; passes: early-cse
; The path that skips %then has not computed the sum.
define i32 @dominates(i32 %a, i32 %b, i1 %c, ptr %out) {
entry:
  br i1 %c, label %then, label %done

then:
  %first = add i32 %a, %b
  store i32 %first, ptr %out
  br label %done

done:
  %again = add i32 %a, %b
  ret i32 %again
}
