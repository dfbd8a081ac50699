; passes: gvn
; The product is missing on the edge from %entry to %done, which has no block to put it in.
declare void @show(i32)

define i32 @total(i32 %price, i32 %count, i1 %verbose) {
entry:
  br i1 %verbose, label %print, label %done

print:
  %shown = mul i32 %price, %count
  call void @show(i32 %shown)
  br label %done

done:
  %total = mul i32 %price, %count
  ret i32 %total
}
