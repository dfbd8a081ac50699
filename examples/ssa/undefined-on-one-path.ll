; passes: mem2reg
; Undefined on one path
; There is only one store, but the path that
; skips it still needs a phi entry: undef.

define i32 @maybe(i1 %ready, i32 %x) {
entry:
  %r = alloca i32
  br i1 %ready, label %set, label %done

set:
  %square = mul i32 %x, %x
  store i32 %square, ptr %r
  br label %done

done:
  %result = load i32, ptr %r
  ret i32 %result
}
