; passes: icmp-into-switch

declare void @beep(i32)

; Two phis use the comparison.
define i1 @one-use(i32 %key) {
entry:
  switch i32 %key, label %other [
    i32 1, label %done
    i32 2, label %two
  ]

two:
  call void @beep(i32 1)
  br label %done

other:
  %escape = icmp eq i32 %key, 27
  br label %done

done:
  %close = phi i1 [ true, %entry ], [ false, %two ], [ %escape, %other ]
  %again = phi i1 [ true, %entry ], [ true, %two ], [ %escape, %other ]
  %both = xor i1 %close, %again
  ret i1 %both
}

; The comparison is returned, and no phi could choose its value.
define i1 @feeds-phi(i32 %key) {
entry:
  switch i32 %key, label %other [
    i32 1, label %done
  ]

other:
  %escape = icmp eq i32 %key, 27
  br label %leave

leave:
  ret i1 %escape

done:
  ret i1 true
}

; The join has a second phi.
define i1 @one-phi(i32 %key) {
entry:
  switch i32 %key, label %other [
    i32 1, label %done
    i32 2, label %two
  ]

two:
  call void @beep(i32 1)
  br label %done

other:
  %escape = icmp eq i32 %key, 27
  br label %done

done:
  %close = phi i1 [ true, %entry ], [ false, %two ], [ %escape, %other ]
  %pitch = phi i32 [ 1, %entry ], [ 2, %two ], [ 3, %other ]
  call void @beep(i32 %pitch)
  ret i1 %close
}
