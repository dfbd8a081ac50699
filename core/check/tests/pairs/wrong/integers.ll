; Peepholes that look right.

define i32 @src.kept-nsw(i32 %x, i32 %y, i32 %z) {
  %a = add nsw i32 %x, %y
  %r = add nsw i32 %a, %z
  ret i32 %r
}
define i32 @tgt.kept-nsw(i32 %x, i32 %y, i32 %z) {
  %a = add nsw i32 %y, %z
  %r = add nsw i32 %x, %a
  ret i32 %r
}

define i32 @src.rounding(i32 %x) {
  %r = sdiv i32 %x, 2
  ret i32 %r
}
define i32 @tgt.rounding(i32 %x) {
  %r = ashr i32 %x, 1
  ret i32 %r
}

define i1 @src.needle(i32 %x) {
  %m = mul i32 %x, 1103515245
  %r = icmp eq i32 %m, 12345
  ret i1 %r
}
define i1 @tgt.needle(i32 %x) {
  ret i1 false
}

define i32 @src.sign-bit(i32 %x) {
  %r = mul nsw i32 %x, -2147483648
  ret i32 %r
}
define i32 @tgt.sign-bit(i32 %x) {
  %r = shl nsw i32 %x, 31
  ret i32 %r
}

define i32 @src.unguarded(i32 %x, i32 %y) {
entry:
  %c = icmp eq i32 %y, 0
  br i1 %c, label %a, label %b
a:
  ret i32 0
b:
  %r = udiv i32 %x, %y
  ret i32 %r
}
define i32 @tgt.unguarded(i32 %x, i32 %y) {
  %c = icmp eq i32 %y, 0
  %q = udiv i32 %x, %y
  %r = select i1 %c, i32 0, i32 %q
  ret i32 %r
}

define i32 @src.new-noundef(i32 %x) {
  ret i32 %x
}
define i32 @tgt.new-noundef(i32 noundef %x) {
  ret i32 %x
}

define i8 @src.new-range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}
define range(i8 0, 7) i8 @tgt.new-range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

define i32 @src.new-assumption(i32 %x) {
  ret i32 %x
}
define i32 @tgt.new-assumption(i32 %x) {
  %c = icmp ne i32 %x, 77
  call void @llvm.assume(i1 %c)
  ret i32 %x
}

define <2 x i8> @src.lane(<2 x i8> %x) {
  %r = add <2 x i8> %x, <i8 1, i8 0>
  ret <2 x i8> %r
}
define <2 x i8> @tgt.lane(<2 x i8> %x) {
  %r = add <2 x i8> %x, <i8 1, i8 poison>
  ret <2 x i8> %r
}
