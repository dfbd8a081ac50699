; passes: remove-dead-default

declare void @beep(i32)

; Two bits have four values, and 0 and 3 have no case.
define void @covered(i32 %key) {
entry:
  %low = and i32 %key, 3
  switch i32 %low, label %done [
    i32 1, label %one
    i32 2, label %two
  ]

one:
  call void @beep(i32 1)
  br label %done

two:
  call void @beep(i32 2)
  br label %done

done:
  ret void
}

; Only 0 has no case, but the module does not say how wide a register is.
define void @native-width(i32 %key) {
entry:
  %low = and i32 %key, 3
  switch i32 %low, label %done [
    i32 1, label %one
    i32 2, label %two
    i32 3, label %three
  ]

one:
  call void @beep(i32 1)
  br label %done

two:
  call void @beep(i32 2)
  br label %done

three:
  call void @beep(i32 3)
  br label %done

done:
  ret void
}
