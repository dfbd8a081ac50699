; passes: gvn
; The balance is known after the store to the next field, but not after the store through %log.
define i32 @deposit(ptr %account, ptr %log, i32 %amount, i32 %fee, i1 %logged) {
entry:
  %gross = add i32 %amount, %fee
  store i32 %gross, ptr %account
  %count = getelementptr inbounds i32, ptr %account, i64 1
  store i32 1, ptr %count
  %balance = load i32, ptr %account
  %again = add i32 %fee, %amount
  %twice = add i32 %balance, %again
  br i1 %logged, label %write, label %done

write:
  store i32 %twice, ptr %log
  br label %done

done:
  %now = load i32, ptr %account
  %result = add i32 %now, %twice
  ret i32 %result
}
