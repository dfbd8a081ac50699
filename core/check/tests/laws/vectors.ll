; Laws of vectors, and laws with lanes of poison. Each function's `%r` is simplified.

define <2 x i2> @add-zero.poison-lane(<2 x i2> %x) {
  %r = add <2 x i2> %x, <i2 0, i2 poison>
  ret <2 x i2> %r
}

define <2 x i2> @or-all-ones.poison-lane(<2 x i2> %x) {
  %r = or <2 x i2> %x, <i2 poison, i2 -1>
  ret <2 x i2> %r
}

define <2 x i3> @shift-too-far.each-lane(<2 x i3> %x) {
  %r = shl <2 x i3> %x, <i3 3, i3 undef>
  ret <2 x i3> %r
}

define i1 @compare-with-zero.one-lane(<2 x i2> %x) {
  %odd_first = or <2 x i2> %x, <i2 1, i2 0>
  %swapped = shufflevector <2 x i2> %odd_first, <2 x i2> poison, <2 x i32> <i32 1, i32 0>
  %odd = extractelement <2 x i2> %swapped, i32 1
  %r = icmp eq i2 %odd, 0
  ret i1 %r
}

define i4 @shift-by-zero-or-too-far.joined-lanes(<2 x i2> %x, i4 %y) {
  %low_is_zero = insertelement <2 x i2> %x, i2 0, i32 0
  %amount = bitcast <2 x i2> %low_is_zero to i4
  %r = shl i4 %y, %amount
  ret i4 %r
}

define <2 x i3> @logic-of-mirrored-vectors(<2 x i3> %x) {
  %sum = add <2 x i3> %x, <i3 1, i3 2>
  %difference = sub <2 x i3> <i3 -2, i3 -3>, %x
  %r = or <2 x i3> %sum, %difference
  ret <2 x i3> %r
}

define <2 x i2> @select-agreeing-lanes(i1 %p) {
  %r = select i1 %p, <2 x i2> <i2 1, i2 undef>, <2 x i2> <i2 poison, i2 -1>
  ret <2 x i2> %r
}

define <2 x i2> @select-min-max.blended(<2 x i2> %x, <2 x i2> %y) {
  %p = icmp sgt <2 x i2> %x, %y
  %most = call <2 x i2> @llvm.smax.v2i2(<2 x i2> %x, <2 x i2> %y)
  %blend = shufflevector <2 x i2> %most, <2 x i2> %y, <2 x i32> <i32 0, i32 3>
  %r = select <2 x i1> %p, <2 x i2> %x, <2 x i2> %blend
  ret <2 x i2> %r
}

define <2 x i2> @insert-into-splat(i1 %index) {
  %r = insertelement <2 x i2> splat (i2 1), i2 1, i1 %index
  ret <2 x i2> %r
}

define i2 @extract-known-lane.splat(i2 %x, i1 %index) {
  %first = insertelement <2 x i2> poison, i2 %x, i32 0
  %all = shufflevector <2 x i2> %first, <2 x i2> poison, <2 x i32> zeroinitializer
  %r = extractelement <2 x i2> %all, i1 %index
  ret i2 %r
}

define <2 x i2> @shuffle-constant-lanes.input(<2 x i2> %x) {
  %r = shufflevector <2 x i2> %x, <2 x i2> <i2 1, i2 -2>, <2 x i32> <i32 3, i32 2>
  ret <2 x i2> %r
}

define <3 x i2> @shuffle-constant-lanes.inserted(<2 x i2> %x) {
  %second = insertelement <2 x i2> %x, i2 1, i32 1
  %r = shufflevector <2 x i2> %second, <2 x i2> poison, <3 x i32> <i32 1, i32 poison, i32 1>
  ret <3 x i2> %r
}

define <2 x i2> @shuffle-splat(<2 x i2> %x) {
  %all = shufflevector <2 x i2> %x, <2 x i2> poison, <2 x i32> <i32 1, i32 1>
  %r = shufflevector <2 x i2> %all, <2 x i2> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i2> %r
}

define <2 x i2> @vector-reverse-idle(<2 x i2> %x) {
  %backwards = call <2 x i2> @llvm.vector.reverse.v2i2(<2 x i2> %x)
  %r = call <2 x i2> @llvm.vector.reverse.v2i2(<2 x i2> %backwards)
  ret <2 x i2> %r
}

define <2 x i2> @subvector-back(<4 x i2> %whole, <2 x i2> %part) {
  %joined = call <4 x i2> @llvm.vector.insert.v4i2.v2i2(<4 x i2> %whole, <2 x i2> %part, i64 0)
  %r = call <2 x i2> @llvm.vector.extract.v2i2.v4i2(<4 x i2> %joined, i64 0)
  ret <2 x i2> %r
}

define <2 x i1> @masked-off(i8 %first) {
  %r = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i8(i8 %first, i8 0)
  ret <2 x i1> %r
}

define i8 @vscale-known() vscale_range(2,2) {
  %r = call i8 @llvm.vscale.i8()
  ret i8 %r
}
