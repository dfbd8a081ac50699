; Laws of aggregates, vectors and other values that a pattern cannot spell. Each function's `%r` is
; simplified.

define i3 @bitcast-same-type(i3 %x) {
  %r = bitcast i3 %x to i3
  ret i3 %r
}

define i1 @and-overflow-guard(i3 %x, i3 %y) {
  %p = icmp ne i3 %x, 0
  %product = call { i3, i1 } @llvm.umul.with.overflow.i3(i3 %x, i3 %y)
  %q = extractvalue { i3, i1 } %product, 1
  %r = and i1 %p, %q
  ret i1 %r
}

define i1 @or-overflow-guard(i3 %x, i3 %y) {
  %p = icmp eq i3 %x, 0
  %product = call { i3, i1 } @llvm.smul.with.overflow.i3(i3 %x, i3 %y)
  %overflows = extractvalue { i3, i1 } %product, 1
  %q = xor i1 %overflows, true
  %r = or i1 %p, %q
  ret i1 %r
}

define i2 @three-way-known(i3 %x) {
  %y = add nuw i3 %x, 1
  %r = call i2 @llvm.ucmp.i2.i3(i3 %x, i3 %y)
  ret i2 %r
}

define i1 @fcmp-nan(half %x) {
  %r = fcmp ult half %x, 0xH7E00
  ret i1 %r
}

define i1 @fcmp-nan.undef(half %x) {
  %r = fcmp oeq half %x, undef
  ret i1 %r
}

define i1 @fcmp-possible-values.self(half %x) {
  %r = fcmp ueq half %x, %x
  ret i1 %r
}

define i1 @fcmp-possible-values.sign(half %x) {
  %size = call half @llvm.fabs.f16(half %x)
  %r = fcmp olt half %size, 0.0
  ret i1 %r
}

define i1 @fcmp-possible-values.infinity(half %x) {
  %r = fcmp ogt half %x, 0xH7C00
  ret i1 %r
}

define i3 @extract-inserted({ i3, i3 } %pair, i3 %x, i3 %y) {
  %first = insertvalue { i3, i3 } %pair, i3 %x, 0
  %both = insertvalue { i3, i3 } %first, i3 %y, 1
  %r = extractvalue { i3, i3 } %both, 0
  ret i3 %r
}

define i3 @extract-product-with-one.value(i3 %x) {
  %product = call { i3, i1 } @llvm.umul.with.overflow.i3(i3 %x, i3 1)
  %r = extractvalue { i3, i1 } %product, 0
  ret i3 %r
}

define i1 @extract-product-with-one.flag(i3 %x) {
  %product = call { i3, i1 } @llvm.umul.with.overflow.i3(i3 1, i3 %x)
  %r = extractvalue { i3, i1 } %product, 1
  ret i1 %r
}

define i3 @lane-past-the-end.extract(<2 x i3> %v) {
  %r = extractelement <2 x i3> %v, i3 2
  ret i3 %r
}

define <2 x i3> @lane-past-the-end.insert(<2 x i3> %v, i3 %x) {
  %r = insertelement <2 x i3> %v, i3 %x, i3 undef
  ret <2 x i3> %r
}

define i3 @extract-known-lane(<2 x i3> %v, i3 %x) {
  %w = insertelement <2 x i3> %v, i3 %x, i3 0
  %swapped = shufflevector <2 x i3> %w, <2 x i3> %v, <2 x i32> <i32 1, i32 0>
  %r = extractelement <2 x i3> %swapped, i3 1
  ret i3 %r
}

define i3 @extract-known-lane.variable(<2 x i3> %v, i3 %x, i3 %i) {
  %w = insertelement <2 x i3> %v, i3 %x, i3 %i
  %r = extractelement <2 x i3> %w, i3 %i
  ret i3 %r
}

define { i3, i3 } @insert-undef.member({ i3, i3 } noundef %pair) {
  %r = insertvalue { i3, i3 } %pair, i3 undef, 1
  ret { i3, i3 } %r
}

define <2 x i3> @insert-undef.lane(<2 x i3> %v) {
  %r = insertelement <2 x i3> %v, i3 poison, i3 1
  ret <2 x i3> %r
}

define { i3, i3 } @insert-back.member({ i3, i3 } %pair) {
  %x = extractvalue { i3, i3 } %pair, 1
  %r = insertvalue { i3, i3 } poison, i3 %x, 1
  ret { i3, i3 } %r
}

define <2 x i3> @insert-back.lane(<2 x i3> %v, i3 %i) {
  %x = extractelement <2 x i3> %v, i3 %i
  %r = insertelement <2 x i3> %v, i3 %x, i3 %i
  ret <2 x i3> %r
}

define <2 x i3> @shuffle-undef-mask(<2 x i3> %v) {
  %r = shufflevector <2 x i3> %v, <2 x i3> %v, <2 x i32> poison
  ret <2 x i3> %r
}

define <2 x i3> @shuffle-in-place(<2 x i3> %v) {
  %swapped = shufflevector <2 x i3> %v, <2 x i3> poison, <2 x i32> <i32 1, i32 0>
  %r = shufflevector <2 x i3> %swapped, <2 x i3> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i3> %r
}

define i4 @fixed-point-product(i4 %x) {
  %r = call i4 @llvm.smul.fix.i4(i4 %x, i4 4, i32 2)
  ret i4 %r
}
