; passes: gvn
; Each path has stored or loaded the first field. The store to the second field cannot change it.
define i32 @first_field(ptr %pair, i32 %fresh, i1 %reset) {
entry:
  br i1 %reset, label %write, label %read

write:
  store i32 %fresh, ptr %pair
  br label %done

read:
  %old = load i32, ptr %pair
  %second = getelementptr inbounds i32, ptr %pair, i64 1
  store i32 %old, ptr %second
  br label %done

done:
  %now = load i32, ptr %pair
  ret i32 %now
}
