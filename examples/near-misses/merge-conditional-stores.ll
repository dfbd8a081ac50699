; passes: merge-conditional-stores

declare void @show(i32)

; %middle reads what the first store wrote.
define void @unobserved(ptr %state, i1 %hot, i1 %smoky) {
entry:
  br i1 %hot, label %warn, label %middle

warn:
  store i32 1, ptr %state
  br label %middle

middle:
  %so.far = load i32, ptr %state
  call void @show(i32 %so.far)
  br i1 %smoky, label %alarm, label %done

alarm:
  store i32 2, ptr %state
  br label %done

done:
  ret void
}

; Each volatile store must happen.
define void @not-volatile(ptr %state, i1 %hot, i1 %smoky) {
entry:
  br i1 %hot, label %warn, label %middle

warn:
  store volatile i32 1, ptr %state
  br label %middle

middle:
  br i1 %smoky, label %alarm, label %done

alarm:
  store i32 2, ptr %state
  br label %done

done:
  ret void
}

; One store writes a byte and the other four.
define void @alike(ptr %state, i1 %hot, i1 %smoky) {
entry:
  br i1 %hot, label %warn, label %middle

warn:
  store i8 1, ptr %state
  br label %middle

middle:
  br i1 %smoky, label %alarm, label %done

alarm:
  store i32 2, ptr %state
  br label %done

done:
  ret void
}
