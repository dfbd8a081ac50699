; Lanes of poison, and vectors whose length is not known until the program runs.

define void @poison_lanes(<2 x i8> %x, <2 x i1> %p) {
  %sum = add <2 x i8> %x, <i8 0, i8 poison> ; → %x
  %undef_lane = add <2 x i8> %x, <i8 0, i8 undef> ; stays
  %ones = ashr <2 x i8> <i8 -1, i8 poison>, %x ; → splat (i8 -1)
  %odd = or <2 x i8> %x, <i8 poison, i8 1>
  %is_zero = icmp eq <2 x i8> %odd, zeroinitializer ; → zeroinitializer
  ret void
}

; The second arm is poison in a lane where the first is not.
define void @poison_in_one_arm(<2 x i8> %x, <2 x i8> %y) {
  %same = icmp eq <2 x i8> %x, %y
  %sum = add <2 x i8> %x, <i8 0, i8 poison>
  %choice = select <2 x i1> %same, <2 x i8> %y, <2 x i8> %sum ; stays
  ret void
}

define void @scalable(i8 %x) {
  %sum = add <vscale x 2 x i8> splat (i8 1), splat (i8 2) ; → splat (i8 3)
  %first = insertelement <vscale x 2 x i8> poison, i8 %x, i32 0
  %all = shufflevector <vscale x 2 x i8> %first, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %lane = extractelement <vscale x 2 x i8> %all, i32 1 ; → %x
  %may_not_exist = extractelement <vscale x 2 x i8> %all, i32 2 ; stays
  ret void
}

define void @reductions() {
  %sum = call i8 @llvm.vector.reduce.add.v3i8(<3 x i8> <i8 1, i8 2, i8 3>) ; → 6
  %most = call i8 @llvm.vector.reduce.umax.v3i8(<3 x i8> <i8 1, i8 -2, i8 3>) ; → -2
  ret void
}

define void @casts() {
  %split = bitcast <2 x i16> <i16 undef, i16 258> to <4 x i8> ; → <i8 undef, i8 undef, i8 2, i8 1>
  %half = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, i64 2) ; → <i8 3, i8 4>
  ret void
}
