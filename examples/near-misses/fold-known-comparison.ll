; passes: fold-known-comparison

declare void @beep(i32)

; %again is reached with two different values.
define void @one-way-in(i32 %key) {
entry:
  switch i32 %key, label %done [
    i32 1, label %again
    i32 3, label %again
  ]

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
