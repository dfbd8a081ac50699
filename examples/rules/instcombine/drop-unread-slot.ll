; passes: instcombine<no-verify-fixpoint>
; The array is written, but never read.

define i32 @remember(i32 %n) {
entry:
  %history = alloca [4 x i32]
  %second = getelementptr i8, ptr %history, i64 4
  store i32 %n, ptr %second
  ret i32 %n
}
