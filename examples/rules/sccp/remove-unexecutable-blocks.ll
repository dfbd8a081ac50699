; passes: sccp
; Once the branch has become a jump, nothing leads to %log.
declare void @log(i32)

define i32 @work(i32 %n) {
entry:
  br i1 false, label %log, label %done

log:
  call void @log(i32 %n)
  br label %done

done:
  ret i32 %n
}
