; Comparisons of integers, and the selects and logic that use them.

define void @compare(i8 %x, i8 %y, i1 %p) {
  %flag = zext i1 %p to i32
  %tested = icmp ne i32 %flag, 0 ; → %p
  %inverted = icmp eq i32 %flag, 0 ; stays
  %never = icmp eq i32 %flag, 2 ; → false
  %rest = urem i8 %x, %y
  %below = icmp ult i8 %rest, %y ; → true
  %next = add nsw i8 %x, 1
  %grew = icmp sgt i8 %next, %x ; → true
  %may_wrap = icmp ugt i8 %next, %x ; stays
  %odd = or i8 %x, 1
  %is_zero = icmp eq i8 %odd, 0 ; → false
  %pick = select i1 %p, i8 3, i8 9
  %picked = icmp ult i8 %pick, 5 ; → %p
  ret void
}

define void @choose(i8 %x, i8 %y) {
  %small = icmp ult i8 %x, 3
  %medium = icmp ult i8 %x, 9
  %both = and i1 %small, %medium ; → %small
  %either = or i1 %small, %medium ; → %medium
  %same = icmp eq i8 %x, %y
  %any = select i1 %same, i8 %y, i8 %x ; → %x
  %is_max = icmp eq i8 %x, 127
  %wraps = add i8 %x, 1
  %fine = select i1 %is_max, i8 -128, i8 %wraps ; → %wraps
  %promises = add nsw i8 %x, 1
  %would_be_poison = select i1 %is_max, i8 -128, i8 %promises ; stays
  ret void
}
