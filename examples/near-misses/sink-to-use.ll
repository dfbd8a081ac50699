; passes: sink-to-use

; Below the store, the load would read the new value.
define i32 @not-overwritten(i1 %wanted, ptr %p) {
entry:
  %old = load i32, ptr %p
  store i32 0, ptr %p
  br i1 %wanted, label %yes, label %no

yes:
  ret i32 %old

no:
  ret i32 0
}
