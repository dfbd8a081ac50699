; An undef may become any value, but never poison.

define void @operands(i8 %x, i8 noundef %sound, i1 %p) {
  %sum = add i8 %x, undef ; → undef
  %masked = and i8 %x, undef ; → 0
  %filled = or i8 %x, undef ; → -1
  %even = mul i8 undef, 2 ; → 0
  %divided = udiv i8 %x, undef ; → poison
  %extended = zext i8 undef to i32 ; → 0
  %equal = icmp eq i8 %x, undef ; → undef
  %less = icmp ult i8 %x, undef ; → false
  %risky = select i1 %p, i8 %x, i8 undef ; stays
  %safe = select i1 %p, i8 %sound, i8 undef ; → %sound
  %refined = select i1 %p, i8 %x, i8 poison ; → %x
  %frozen = freeze i8 %x ; stays
  %needless = freeze i8 %sound ; → %sound
  %arbitrary = freeze i8 undef ; stays
  ret void
}

define void @phis(i8 %x, i8 noundef %sound, i1 %p) {
entry:
  br i1 %p, label %then, label %join
then:
  %late = xor i8 %sound, 1
  br label %join
join:
  %risky = phi i8 [ undef, %entry ], [ %x, %then ] ; stays
  %safe = phi i8 [ undef, %entry ], [ %sound, %then ] ; → %sound
  %missing = phi i8 [ poison, %entry ], [ %late, %then ] ; stays
  %neither = phi i8 [ poison, %entry ], [ undef, %then ] ; → undef
  ret void
}

; The upper bits of the pointer are zero, so it cannot be every pointer.
define void @widening() {
  %narrow = inttoptr i16 undef to ptr ; → null
  %full = inttoptr i64 undef to ptr ; → undef
  ret void
}
