; passes: instcombine<no-verify-fixpoint>
; scores[2] is 8 bytes past the start of the array.

@scores = global [4 x i32] zeroinitializer

define i32 @third() {
entry:
  %score = load i32, ptr getelementptr ([4 x i32], ptr @scores, i64 0, i64 2)
  ret i32 %score
}
