; passes: else-if-chain-to-switch

declare void @beep(i32)

; There is a call between the two tests.
define void @only-tests(i32 %key) {
entry:
  %is.one = icmp eq i32 %key, 1
  br i1 %is.one, label %done, label %again

again:
  call void @beep(i32 0)
  %is.three = icmp eq i32 %key, 3
  br i1 %is.three, label %three, label %done

three:
  call void @beep(i32 1)
  br label %done

done:
  ret void
}
