; passes: indirect-to-direct-branch

@labels = constant [2 x ptr] [ptr blockaddress(@narrower, %on), ptr blockaddress(@narrower, %off)]

declare void @beep(i32)

; The address comes from the caller.
define void @narrower(ptr %where) {
entry:
  indirectbr ptr %where, [label %on, label %off]

on:
  call void @beep(i32 1)
  br label %done

off:
  call void @beep(i32 2)
  br label %done

done:
  ret void
}
