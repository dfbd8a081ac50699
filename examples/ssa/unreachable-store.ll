; passes: mem2reg
; An unreachable block
; No path reaches %never, so its store does
; not count. Its edge still needs an entry.

define i32 @sign(i1 %negative) {
entry:
  %s = alloca i32
  store i32 1, ptr %s
  br i1 %negative, label %minus, label %done

minus:
  store i32 -1, ptr %s
  br label %done

never:
  store i32 0, ptr %s
  br label %done

done:
  %result = load i32, ptr %s
  ret i32 %result
}
