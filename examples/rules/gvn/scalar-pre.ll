; passes: gvn
; The path through %print computes `price * count` twice. With a copy in %quiet, each path computes
; it once.
declare void @show(i32)

define i32 @total(i32 %price, i32 %count, i1 %verbose) {
entry:
  br i1 %verbose, label %print, label %quiet

print:
  %shown = mul i32 %price, %count
  call void @show(i32 %shown)
  br label %done

quiet:
  br label %done

done:
  %total = mul i32 %price, %count
  ret i32 %total
}
