; passes: switch-on-select

declare void @beep(i32)

; One arm of the select is not a constant.
define void @constants(i1 %uphill, i32 %key) {
entry:
  %gear = select i1 %uphill, i32 1, i32 %key
  switch i32 %gear, label %done [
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
