; passes: gvn
declare void @show(i32)
declare void @check(i32)

; A phi would keep the result of the comparison in a register.
define i1 @worth-a-phi(i32 %a, i32 %b, i1 %c, ptr %out) {
entry:
  br i1 %c, label %left, label %right

left:
  %x = icmp slt i32 %a, %b
  store i1 %x, ptr %out
  br label %done

right:
  br label %done

done:
  %y = icmp slt i32 %a, %b
  ret i1 %y
}

; Two of the three paths lack the value.
define i32 @one-copy(i32 %a, i32 %b, i32 %kind) {
entry:
  switch i32 %kind, label %print [ i32 1, label %one
                                   i32 2, label %two ]

print:
  %x = mul i32 %a, %b
  call void @show(i32 %x)
  br label %done

one:
  br label %done

two:
  br label %done

done:
  %y = mul i32 %a, %b
  ret i32 %y
}

; @check may end the program if %b is zero.
define i32 @sure-to-run(i32 %a, i32 %b, i1 %c) {
entry:
  br i1 %c, label %print, label %quiet

print:
  %x = udiv i32 %a, %b
  call void @show(i32 %x)
  br label %done

quiet:
  br label %done

done:
  call void @check(i32 %b)
  %y = udiv i32 %a, %b
  ret i32 %y
}

; No block can be put on the edge of an `indirectbr`.
define i32 @own-block(i32 %a, i32 %b, ptr %target) {
entry:
  indirectbr ptr %target, [label %print, label %done]

print:
  %x = mul i32 %a, %b
  call void @show(i32 %x)
  br label %done

done:
  %y = mul i32 %a, %b
  ret i32 %y
}

; A copy in %quiet would need the comparison too.
define i32 @operands-known(i32 %a, i32 %b, i1 %c) {
entry:
  br i1 %c, label %print, label %quiet

print:
  %less = icmp slt i32 %a, %b
  %x = zext i1 %less to i32
  call void @show(i32 %x)
  br label %done

quiet:
  br label %done

done:
  %again = icmp slt i32 %a, %b
  %y = zext i1 %again to i32
  ret i32 %y
}
