; passes: adce
; The first branch decides whether the store runs, so it is live. The second only chooses %ratio,
; which nothing uses. The division goes before the branch that makes it safe.

define i32 @report(i32 %total, i32 %count, ptr %out) {
entry:
  %wanted = icmp ne ptr %out, null
  br i1 %wanted, label %save, label %test

save:
  store i32 %total, ptr %out
  br label %test

test:
  %any = icmp ne i32 %count, 0
  br i1 %any, label %divide, label %done

divide:
  %mean = udiv i32 %total, %count
  br label %done

done:
  %ratio = phi i32 [ %mean, %divide ], [ 0, %test ]
  ret i32 %total
}
