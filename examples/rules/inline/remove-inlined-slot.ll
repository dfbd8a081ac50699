; passes: inline
; Only %report uses the slot %text. This call never goes there, so the copy does not need the slot.
define void @quietly() {
entry:
  call void @finish(i1 false)
  ret void
}

define void @finish(i1 %verbose) {
entry:
  %text = alloca [16 x i8]
  br i1 %verbose, label %report, label %done
report:
  call void @describe(ptr %text)
  br label %done
done:
  ret void
}

declare void @describe(ptr)
