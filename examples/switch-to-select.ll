; A switch becomes selects
; Every case only picks a constant, so
; no jump is needed at all.
;
; int wheels(int kind) {
;   int n;
;   switch (kind) {
;   case BIKE: n = 2; break;
;   case BUS:  n = 6; break;
;   default:   n = 4;
;   }
;   return n;
; }

define i32 @wheels(i32 %kind) {
entry:
  %n = alloca i32
  switch i32 %kind, label %other [
    i32 0, label %bike
    i32 1, label %bus
  ]

bike:
  store i32 2, ptr %n
  br label %done

bus:
  store i32 6, ptr %n
  br label %done

other:
  store i32 4, ptr %n
  br label %done

done:
  %result = load i32, ptr %n
  ret i32 %result
}
