; Vectors and structs.

define void @constants() {
  %sum = add <2 x i8> <i8 1, i8 poison>, <i8 3, i8 4> ; → <i8 4, i8 poison>
  %less = icmp ult <2 x i8> <i8 1, i8 5>, <i8 3, i8 4> ; → <i1 true, i1 false>
  %picked = select <2 x i1> <i1 true, i1 false>, <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4> ; → <i8 1, i8 4>
  %split = bitcast i16 258 to <2 x i8> ; → <i8 2, i8 1>
  %mixed = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> <i32 3, i32 0> ; → <i8 4, i8 1>
  %past_the_end = extractelement <2 x i8> <i8 1, i8 2>, i32 2 ; → poison
  %built = insertvalue { i8, i8 } zeroinitializer, i8 7, 1 ; → { i8 0, i8 7 }
  ret void
}

define void @members(<2 x i8> %v, { i8, i8 } %pair, i8 %x, i8 %y) {
  %none = sub <2 x i8> %v, %v ; → zeroinitializer
  %low = and <2 x i8> %v, splat (i8 7)
  %small = icmp ult <2 x i8> %low, splat (i8 8) ; → splat (i1 true)
  %written = insertelement <2 x i8> %v, i8 %x, i32 1
  %lane = extractelement <2 x i8> %written, i32 1 ; → %x
  %other_lane = extractelement <2 x i8> %written, i32 0 ; stays
  %reversed = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0> ; stays
  %restored = shufflevector <2 x i8> %reversed, <2 x i8> poison, <2 x i32> <i32 1, i32 0> ; → %v
  %half = insertvalue { i8, i8 } poison, i8 %x, 0
  %full = insertvalue { i8, i8 } %half, i8 %y, 1
  %first = extractvalue { i8, i8 } %full, 0 ; → %x
  %taken = extractvalue { i8, i8 } %pair, 1
  %put_back = insertvalue { i8, i8 } %pair, i8 %taken, 1 ; → %pair
  %moved = insertvalue { i8, i8 } %pair, i8 %taken, 0 ; stays
  ret void
}
