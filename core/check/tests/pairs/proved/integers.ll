; Peepholes on integers.

define i32 @src.and-plus-or(i32 %x, i32 %y) {
  %a = and i32 %x, %y
  %o = or i32 %x, %y
  %r = add i32 %a, %o
  ret i32 %r
}
define i32 @tgt.and-plus-or(i32 %x, i32 %y) {
  %r = add i32 %x, %y
  ret i32 %r
}

define i64 @src.or-minus-and(i64 %x, i64 %y) {
  %a = and i64 %x, %y
  %o = or i64 %x, %y
  %r = sub i64 %o, %a
  ret i64 %r
}
define i64 @tgt.or-minus-and(i64 %x, i64 %y) {
  %r = xor i64 %x, %y
  ret i64 %r
}

define i32 @src.factor(i32 %x, i32 %y, i32 %z) {
  %a = mul i32 %x, %y
  %b = mul i32 %x, %z
  %r = add i32 %a, %b
  ret i32 %r
}
define i32 @tgt.factor(i32 %x, i32 %y, i32 %z) {
  %s = add i32 %y, %z
  %r = mul i32 %s, %x
  ret i32 %r
}

define i32 @src.reassociate(i32 %x, i32 %y, i32 %z) {
  %a = mul i32 %x, %y
  %r = mul i32 %a, %z
  ret i32 %r
}
define i32 @tgt.reassociate(i32 %x, i32 %y, i32 %z) {
  %a = mul i32 %z, %y
  %r = mul i32 %x, %a
  ret i32 %r
}

define i32 @src.negate-both(i32 %x, i32 %y) {
  %a = sub i32 0, %x
  %b = sub i32 0, %y
  %r = mul i32 %a, %b
  ret i32 %r
}
define i32 @tgt.negate-both(i32 %x, i32 %y) {
  %r = mul i32 %x, %y
  ret i32 %r
}

define i32 @src.negate-both-nsw(i32 %x, i32 %y) {
  %a = sub nsw i32 0, %x
  %b = sub nsw i32 0, %y
  %r = mul nsw i32 %a, %b
  ret i32 %r
}
define i32 @tgt.negate-both-nsw(i32 %x, i32 %y) {
  %r = mul nsw i32 %x, %y
  ret i32 %r
}

define i32 @src.remainder(i32 %x, i32 %y) {
  %q = udiv i32 %x, %y
  %m = mul i32 %q, %y
  %r = sub i32 %x, %m
  ret i32 %r
}
define i32 @tgt.remainder(i32 %x, i32 %y) {
  %r = urem i32 %x, %y
  ret i32 %r
}

define i32 @src.signed-remainder(i32 %x, i32 %y) {
  %q = sdiv i32 %x, %y
  %m = mul i32 %q, %y
  %r = sub i32 %x, %m
  ret i32 %r
}
define i32 @tgt.signed-remainder(i32 %x, i32 %y) {
  %r = srem i32 %x, %y
  ret i32 %r
}

define i32 @src.multiply-by-shift(i32 %x, i32 %y) {
  %s = shl i32 1, %y
  %r = mul i32 %s, %x
  ret i32 %r
}
define i32 @tgt.multiply-by-shift(i32 %x, i32 %y) {
  %r = shl i32 %x, %y
  ret i32 %r
}

define i32 @src.divide-by-shift(i32 %x, i32 %y) {
  %s = shl i32 1, %y
  %r = udiv i32 %x, %s
  ret i32 %r
}
define i32 @tgt.divide-by-shift(i32 %x, i32 %y) {
  %r = lshr i32 %x, %y
  ret i32 %r
}

define i32 @src.cancel(i32 %x, i32 %y) {
  %m = mul nuw i32 %x, %y
  %r = udiv i32 %m, %y
  ret i32 %r
}
define i32 @tgt.cancel(i32 %x, i32 %y) {
  ret i32 %x
}

define i32 @src.divide-twice(i32 %x) {
  %a = udiv i32 %x, 3
  %r = udiv i32 %a, 5
  ret i32 %r
}
define i32 @tgt.divide-twice(i32 %x) {
  %r = udiv i32 %x, 15
  ret i32 %r
}

define i32 @src.divide-product(i32 %x) {
  %a = mul nsw i32 %x, 12
  %r = sdiv i32 %a, 3
  ret i32 %r
}
define i32 @tgt.divide-product(i32 %x) {
  %r = shl nsw i32 %x, 2
  ret i32 %r
}

define i32 @src.divide-self(i32 %x) {
  %r = sdiv i32 %x, %x
  ret i32 %r
}
define i32 @tgt.divide-self(i32 %x) {
  ret i32 1
}

define i32 @src.remainder-twice(i32 %x, i32 %y) {
  %a = urem i32 %x, %y
  %r = urem i32 %a, %y
  ret i32 %r
}
define i32 @tgt.remainder-twice(i32 %x, i32 %y) {
  %r = urem i32 %x, %y
  ret i32 %r
}

define i32 @src.narrow-division(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %r = udiv i32 %a, %b
  ret i32 %r
}
define i32 @tgt.narrow-division(i8 %x, i8 %y) {
  %q = udiv i8 %x, %y
  %r = zext i8 %q to i32
  ret i32 %r
}

define i32 @src.narrow-product(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %m = mul i64 %a, %b
  %r = trunc i64 %m to i32
  ret i32 %r
}
define i32 @tgt.narrow-product(i32 %x, i32 %y) {
  %r = mul i32 %x, %y
  ret i32 %r
}

define i1 @src.compare-quotient(i32 %x) {
  %q = udiv i32 %x, 10
  %r = icmp ult i32 %q, 7
  ret i1 %r
}
define i1 @tgt.compare-quotient(i32 %x) {
  %r = icmp ult i32 %x, 70
  ret i1 %r
}

define i1 @src.compare-product(i32 %x) {
  %m = mul nsw i32 %x, 7
  %r = icmp sgt i32 %m, 20
  ret i1 %r
}
define i1 @tgt.compare-product(i32 %x) {
  %r = icmp sgt i32 %x, 2
  ret i1 %r
}

define i1 @src.product-is-zero(i32 %x, i32 %y) {
  %m = mul nuw i32 %x, %y
  %r = icmp eq i32 %m, 0
  ret i1 %r
}
define i1 @tgt.product-is-zero(i32 %x, i32 %y) {
  %a = icmp eq i32 %x, 0
  %b = icmp eq i32 %y, 0
  %r = or i1 %a, %b
  ret i1 %r
}

define i32 @src.exact-shift(i32 %x) {
  %r = sdiv exact i32 %x, 8
  ret i32 %r
}
define i32 @tgt.exact-shift(i32 %x) {
  %r = ashr exact i32 %x, 3
  ret i32 %r
}

define i1 @src.always-greater(i32 %x) {
  %a = add nsw i32 %x, 1
  %r = icmp sgt i32 %a, %x
  ret i1 %r
}
define i1 @tgt.always-greater(i32 %x) {
  ret i1 true
}

define i32 @src.maximum(i32 %x, i32 %y) {
  %c = icmp sgt i32 %x, %y
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}
define i32 @tgt.maximum(i32 %x, i32 %y) {
  %r = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @src.magnitude(i32 %x) {
  %c = icmp slt i32 %x, 0
  %n = sub nsw i32 0, %x
  %r = select i1 %c, i32 %n, i32 %x
  ret i32 %r
}
define i32 @tgt.magnitude(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

define i32 @src.saturate(i32 %x, i32 %y) {
  %s = add i32 %x, %y
  %c = icmp ult i32 %s, %x
  %r = select i1 %c, i32 -1, i32 %s
  ret i32 %r
}
define i32 @tgt.saturate(i32 %x, i32 %y) {
  %r = call i32 @llvm.uadd.sat.i32(i32 %x, i32 %y)
  ret i32 %r
}

define i1 @src.power-of-two(i32 %x) {
  %d = add i32 %x, -1
  %a = and i32 %d, %x
  %r = icmp eq i32 %a, 0
  ret i1 %r
}
define i1 @tgt.power-of-two(i32 %x) {
  %n = call i32 @llvm.ctpop.i32(i32 %x)
  %r = icmp ult i32 %n, 2
  ret i1 %r
}

define i32 @src.rotate(i32 %x, i32 %y) {
  %n = sub i32 32, %y
  %a = shl i32 %x, %y
  %b = lshr i32 %x, %n
  %r = or i32 %a, %b
  ret i32 %r
}
define i32 @tgt.rotate(i32 %x, i32 %y) {
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %y)
  ret i32 %r
}

define i32 @src.assumed(i32 %x) {
  %c = icmp ult i32 %x, 16
  call void @llvm.assume(i1 %c)
  %r = and i32 %x, 15
  ret i32 %r
}
define i32 @tgt.assumed(i32 %x) {
  ret i32 %x
}

define i8 @src.ranged(i8 range(i8 0, 4) %x) {
  %r = lshr i8 %x, 2
  ret i8 %r
}
define i8 @tgt.ranged(i8 range(i8 0, 4) %x) {
  ret i8 0
}

define i8 @src.range-of-result(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}
define range(i8 0, 8) i8 @tgt.range-of-result(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

define i32 @src.branches(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi i32 [ %x, %a ], [ 0, %entry ]
  ret i32 %r
}
define i32 @tgt.branches(i1 %c, i32 %x) {
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}

define <2 x i8> @src.lanes(<2 x i8> %x) {
  %r = mul <2 x i8> %x, <i8 4, i8 poison>
  ret <2 x i8> %r
}
define <2 x i8> @tgt.lanes(<2 x i8> %x) {
  %r = shl <2 x i8> %x, splat (i8 2)
  ret <2 x i8> %r
}

define i8 @src.members({ i8, i8 } %x, i8 %y) {
  %a = insertvalue { i8, i8 } %x, i8 %y, 1
  %r = extractvalue { i8, i8 } %a, 1
  ret i8 %r
}
define i8 @tgt.members({ i8, i8 } %x, i8 %y) {
  ret i8 %y
}

define i32 @src.loop(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %r, %loop ]
  %r = mul i32 %i, 2
  %c = icmp ult i32 %r, %x
  br i1 %c, label %loop, label %done
done:
  ret i32 %r
}
define i32 @tgt.loop(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %r, %loop ]
  %r = shl i32 %i, 1
  %c = icmp ugt i32 %x, %r
  br i1 %c, label %loop, label %done
done:
  ret i32 %r
}
