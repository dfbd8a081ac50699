; passes: gvn
; After %refill the level is known. Only the path through %wait still has to load it.
define i32 @level(ptr %tank, i1 %empty) {
entry:
  br i1 %empty, label %refill, label %wait

refill:
  store i32 100, ptr %tank
  br label %report

wait:
  br label %report

report:
  %level = load i32, ptr %tank
  ret i32 %level
}
