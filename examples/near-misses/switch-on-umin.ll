; passes: switch-on-umin

declare i32 @llvm.umin.i32(i32, i32)
declare void @beep(i32)

; The default is in use, for 1.
define void @free-default(i32 %n) {
entry:
  %level = call i32 @llvm.umin.i32(i32 %n, i32 2)
  switch i32 %level, label %done [
    i32 0, label %none
    i32 2, label %many
  ]

none:
  call void @beep(i32 1)
  br label %done

many:
  call void @beep(i32 2)
  br label %done

done:
  ret void
}
