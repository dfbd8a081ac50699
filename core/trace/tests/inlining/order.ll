@handlers = global [1 x ptr] [ptr @kept]

define i32 @top() {
  %y = call i32 @middle(i32 7)
  ret i32 %y
}

define i32 @middle(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %own = load i32, ptr %slot
  %y = call i32 @square(i32 %own)
  %z = call i32 @kept(i32 %y)
  ret i32 %z
}

define internal i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define internal i32 @kept(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define i32 @twice(i32 %x) {
  %y = call i32 @kept(i32 %x)
  %z = call i32 @kept(i32 %y)
  ret i32 %z
}

define i32 @first(i32 %x) {
  %y = call i32 @shared(i32 %x)
  ret i32 %y
}

define i32 @second(i32 %x) {
  %y = call i32 @shared(i32 %x)
  ret i32 %y
}

define internal i32 @shared(i32 %x) {
  %y = xor i32 %x, 5
  ret i32 %y
}

define i1 @even(i32 %n) {
entry:
  %is_zero = icmp eq i32 %n, 0
  br i1 %is_zero, label %yes, label %more
yes:
  ret i1 true
more:
  %less = sub i32 %n, 1
  %answer = call i1 @odd(i32 %less)
  ret i1 %answer
}

define i1 @odd(i32 %n) {
entry:
  %is_zero = icmp eq i32 %n, 0
  br i1 %is_zero, label %no, label %more
no:
  ret i1 false
more:
  %less = sub i32 %n, 1
  %answer = call i1 @even(i32 %less)
  ret i1 %answer
}

define i1 @parity(i32 %n) {
  %answer = call i1 @odd(i32 %n)
  ret i1 %answer
}
