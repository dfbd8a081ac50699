; Wrong only because of undef or poison.

define i32 @src.more-uses(i32 %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}
define i32 @tgt.more-uses(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define i1 @src.logical-and(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt.logical-and(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define i32 @src.arm(i1 %c, i32 %x) {
  %r = select i1 %c, i32 %x, i32 undef
  ret i32 %r
}
define i32 @tgt.arm(i1 %c, i32 %x) {
  ret i32 %x
}

define i32 @src.to-branch(i1 %c) {
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}
define i32 @tgt.to-branch(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}

define i32 @src.thaw(i32 %x) {
  %r = freeze i32 %x
  ret i32 %r
}
define i32 @tgt.thaw(i32 %x) {
  ret i32 %x
}

define i1 @src.thaw-undef() {
  %r = freeze i1 undef
  ret i1 %r
}
define i1 @tgt.thaw-undef() {
  ret i1 undef
}

define i32 @src.thaw-wide-undef() {
  %r = freeze i32 undef
  ret i32 %r
}
define i32 @tgt.thaw-wide-undef() {
  ret i32 undef
}

define i32 @src.freeze-twice(i32 %x) {
  %a = freeze i32 %x
  %r = sub i32 %a, %a
  ret i32 %r
}
define i32 @tgt.freeze-twice(i32 %x) {
  %a = freeze i32 %x
  %b = freeze i32 %x
  %r = sub i32 %a, %b
  ret i32 %r
}

define i8 @src.to-poison() {
  ret i8 undef
}
define i8 @tgt.to-poison() {
  ret i8 poison
}

define i32 @src.masked(i32 %x) {
  %r = and i32 %x, undef
  ret i32 %r
}
define i32 @tgt.masked(i32 %x) {
  ret i32 undef
}

define i32 @src.product(i32 %x) {
  %r = mul i32 %x, undef
  ret i32 %r
}
define i32 @tgt.product(i32 %x) {
  ret i32 undef
}

define i1 @src.less(i32 %x) {
  %r = icmp ult i32 %x, undef
  ret i1 %r
}
define i1 @tgt.less(i32 %x) {
  ret i1 undef
}

define i32 @src.extended() {
  %r = sext i8 undef to i32
  ret i32 %r
}
define i32 @tgt.extended() {
  ret i32 undef
}

define i32 @src.self(i32 %x) {
  ret i32 0
}
define i32 @tgt.self(i32 %x) {
  %r = xor i32 %x, %x
  ret i32 %r
}

define i32 @src.frozen-self(i32 %x) {
  ret i32 0
}
define i32 @tgt.frozen-self(i32 %x) {
  %d = xor i32 %x, %x
  %r = freeze i32 %d
  ret i32 %r
}
