; passes: mem2reg

; The load can run without the store, and %sum does not exist on that path.
define i32 @store-comes-first(i1 %add, i32 %a, i32 %b) {
entry:
  %total = alloca i32
  br i1 %add, label %compute, label %done

compute:
  %sum = add i32 %a, %b
  store i32 %sum, ptr %total
  br label %done

done:
  %result = load i32, ptr %total
  ret i32 %result
}

; The slot is written as a float and read as an integer.
define i32 @one-type(float %x) {
entry:
  %bits = alloca float
  store float %x, ptr %bits
  %raw = load i32, ptr %bits
  ret i32 %raw
}

; A volatile access must really happen.
define i32 @not-volatile(i32 %x) {
entry:
  %port = alloca i32
  store volatile i32 %x, ptr %port
  %seen = load i32, ptr %port
  ret i32 %seen
}
