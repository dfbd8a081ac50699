; passes: early-cse
; %entry dominates the other blocks, so its sum serves %small. %small does not dominate %done, so the
; product is computed in both.
define i32 @area(i32 %a, i32 %b, ptr %out) {
entry:
  %sum = add i32 %a, %b
  %fits = icmp slt i32 %sum, 100
  br i1 %fits, label %small, label %done

small:
  %again = add i32 %b, %a
  %product = mul i32 %again, %a
  store i32 %product, ptr %out
  br label %done

done:
  %result = mul i32 %sum, %a
  ret i32 %result
}
