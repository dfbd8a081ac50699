; passes: propagate-constant

; Both edges are executable, and they bring different constants.
define i32 @inputs-agree(i1 %wide) {
entry:
  br i1 %wide, label %double, label %done

double:
  br label %done

done:
  %width = phi i32 [ 8, %double ], [ 4, %entry ]
  ret i32 %width
}

declare i1 @is_busy()

; The counter is 0 only on the first turn.
define i32 @inputs-agree.loop() {
entry:
  br label %loop

loop:
  %tries = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %tries, 1
  %again = call i1 @is_busy()
  br i1 %again, label %loop, label %done

done:
  ret i32 %tries
}

@limit = global i32 100

; Another function may have stored to @limit.
define i32 @constant-memory() {
entry:
  %limit = load i32, ptr @limit
  ret i32 %limit
}

; The range of %digit has numbers on both sides of 10.
define i1 @operands-decide(i32 %code) {
entry:
  %digit = and i32 %code, 15
  %is_decimal = icmp ult i32 %digit, 10
  ret i1 %is_decimal
}
