; passes: jump-threading
; %wash leads only to %dry, and nothing else does: they are one block.

declare void @step(i32)

define void @laundry(i1 %dirty) {
entry:
  br i1 %dirty, label %wash, label %done

wash:
  call void @step(i32 1)
  br label %dry

dry:
  call void @step(i32 2)
  br label %done

done:
  ret void
}
