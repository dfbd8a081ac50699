; passes: lazy-code-motion
; Both arms have computed the sum, so %done can take it from a phi.
declare void @credit(i32)
declare void @debit(i32)

define i32 @book(i32 %net, i32 %tax, i1 %is_refund) {
entry:
  br i1 %is_refund, label %refund, label %sale

refund:
  %returned = add i32 %net, %tax
  call void @credit(i32 %returned)
  br label %done

sale:
  %charged = add i32 %net, %tax
  call void @debit(i32 %charged)
  br label %done

done:
  %total = add i32 %net, %tax
  ret i32 %total
}
