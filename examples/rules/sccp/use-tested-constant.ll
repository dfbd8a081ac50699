; passes: sccp
; Only 0 leads to %empty, so %count is 0 there.
declare void @report(i32)

define i32 @check(i32 %count) {
entry:
  %is_empty = icmp eq i32 %count, 0
  br i1 %is_empty, label %empty, label %done

empty:
  call void @report(i32 %count)
  br label %done

done:
  ret i32 %count
}
