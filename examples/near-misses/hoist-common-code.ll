; passes: simplifycfg<hoist-common-insts>

declare void @beep(i32)
declare i1 @ask()

; Both arms load from %cell, but one has just stored there.
define i32 @keeps-order(i1 %reset, ptr %cell) {
entry:
  br i1 %reset, label %clear, label %keep

clear:
  store i32 0, ptr %cell
  %fresh = load i32, ptr %cell
  br label %done

keep:
  call void @beep(i32 1)
  %old = load i32, ptr %cell
  br label %done

done:
  %result = phi i32 [ %fresh, %clear ], [ %old, %keep ]
  ret i32 %result
}

; %retry also leads to %right, and would miss a call that moved up to %entry.
define void @private-arms(i1 %side) {
entry:
  br i1 %side, label %left, label %right

left:
  call void @beep(i32 1)
  %again = call i1 @ask()
  br i1 %again, label %retry, label %done

retry:
  call void @beep(i32 2)
  br label %right

right:
  call void @beep(i32 1)
  br label %done

done:
  ret void
}
