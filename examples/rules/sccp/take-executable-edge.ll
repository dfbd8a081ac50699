; passes: sccp
; %index is at most 7, so the bounds check always passes.
declare void @out_of_bounds()

define i32 @slot(i32 %hash) {
entry:
  %index = and i32 %hash, 7
  %fits = icmp ult i32 %index, 8
  br i1 %fits, label %done, label %fail

fail:
  call void @out_of_bounds()
  br label %done

done:
  ret i32 %index
}
