; passes: jump-threading
; In %adult the age is at least 18, so it is certainly over 12.

declare void @sell_ticket()

define void @cinema(i32 %age) {
entry:
  %grown = icmp sge i32 %age, 18
  br i1 %grown, label %adult, label %done

adult:
  %old.enough = icmp sgt i32 %age, 12
  br i1 %old.enough, label %sell, label %done

sell:
  call void @sell_ticket()
  br label %done

done:
  ret void
}
