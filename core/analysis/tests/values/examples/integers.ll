; Arithmetic, shifts, logic and casts.

define void @constants() {
  %wraps = add nsw i8 127, 1 ; → -128
  %wide = mul i128 18446744073709551616, 3 ; → 55340232221128654848
  %by_zero = udiv i8 1, 0 ; → poison
  %too_big = sdiv i8 -128, -1 ; → poison
  %too_far = shl i8 1, 8 ; → poison
  %swapped = call i32 @llvm.bswap.i32(i32 16909060) ; → 67305985
  %order = call i8 @llvm.scmp.i8.i32(i32 -1, i32 1) ; → -1
  %checked = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 200, i8 100) ; → { i8 44, i1 true }
  ret void
}

define void @arithmetic(i8 %x, i8 %y) {
  %sum = add i8 %x, %y ; stays
  %twice = add i8 %x, %x ; stays
  %back = sub i8 %sum, %y ; → %x
  %product = mul nsw i8 %x, %y
  %signed = sdiv i8 %product, %y ; → %x
  %unsigned = udiv i8 %product, %y ; stays
  %low = and i8 %x, 7
  %quotient = udiv i8 %low, 8 ; → 0
  %rest = srem i8 %low, 8 ; → %low
  ret void
}

define void @bits(i8 %x, i8 %y) {
  %up = shl nuw i8 %x, 2
  %down = lshr i8 %up, 2 ; → %x
  %signed = ashr i8 %up, 2 ; stays
  %masked = and i8 %up, -4 ; → %up
  %either = or i8 %x, %y
  %absorbed = and i8 %either, %x ; → %x
  %mixed = xor i8 %x, %y
  %unmixed = xor i8 %mixed, %x ; → %y
  %wide = sext i8 %x to i32
  %narrow = trunc i32 %wide to i8 ; → %x
  %middle = trunc i32 %wide to i16 ; stays
  %most = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  %again = call i8 @llvm.umax.i8(i8 %most, i8 %y) ; → %most
  %least = call i8 @llvm.umin.i8(i8 %most, i8 %y) ; → %y
  ret void
}
