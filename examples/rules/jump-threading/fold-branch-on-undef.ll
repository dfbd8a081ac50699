; passes: jump-threading
; A variable that was never set is undef, and a branch on it may go either way.

declare void @greet()

define void @forgetful() {
entry:
  br i1 undef, label %polite, label %done

polite:
  call void @greet()
  br label %done

done:
  ret void
}
