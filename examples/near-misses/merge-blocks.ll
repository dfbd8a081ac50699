; passes: merge-blocks

declare void @beep(i32)

; Only %entry leads to %loud, but %entry does not always go there.
define void @only-successor(i1 %on) {
entry:
  br i1 %on, label %loud, label %done

loud:
  call void @beep(i32 1)
  br label %done

done:
  ret void
}

; The function gives out the address of %here.
define ptr @address-not-taken() {
entry:
  br label %here

here:
  ret ptr blockaddress(@address-not-taken, %here)
}
