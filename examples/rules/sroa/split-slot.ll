; passes: sroa
; Each access touches only one field of %p, so each field can be a variable of its own.

%struct.point = type { i32, i32 }

define i32 @walk(i32 %a, i32 %b, i1 %up) {
entry:
  %p = alloca %struct.point
  %x = getelementptr inbounds %struct.point, ptr %p, i32 0, i32 0
  %y = getelementptr inbounds %struct.point, ptr %p, i32 0, i32 1
  store i32 %a, ptr %x
  store i32 %b, ptr %y
  br i1 %up, label %climb, label %done

climb:
  %old = load i32, ptr %y
  %higher = add i32 %old, 1
  store i32 %higher, ptr %y
  br label %done

done:
  %across = load i32, ptr %x
  %height = load i32, ptr %y
  %distance = add i32 %across, %height
  ret i32 %distance
}
