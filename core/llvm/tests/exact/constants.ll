source_filename = "constants.c"
target triple = "x86_64-unknown-linux-gnu"
module asm "# text; with {braces}"

%pair = type { i32, ptr }
%"packed name" = type <{ i8, i32 }>
%hidden = type opaque

$g = comdat any

@g = weak_odr thread_local(initialexec) global [4 x i32] zeroinitializer, section "s", comdat, align 16, !type !0
@0 = private unnamed_addr constant [3 x i8] c"};\00"
@far = external addrspace(1) global %hidden
@"\FF\22" = alias i8, getelementptr (i8, ptr @0, i64 1)

define void @integers(ptr %p) {
  store i1 true, ptr %p
  store i8 -128, ptr %p
  store i128 -170141183460469231731687303715884105728, ptr %p
  ret void
}

define void @floats(ptr %p) {
  store half 0xH3C00, ptr %p
  store bfloat 0xR3F80, ptr %p
  store float 1.500000e+00, ptr %p
  store float 0x3FB99999A0000000, ptr %p
  store float 0x7FF0000020000000, ptr %p
  store double -0.000000e+00, ptr %p
  store x86_fp80 0xK3FFF8000000000000000, ptr %p
  store fp128 0xL00000000000000003FFF000000000000, ptr %p
  store ppc_fp128 0xM3FF00000000000000000000000000000, ptr %p
  ret void
}

define void @aggregates(ptr %p) {
  store %pair { i32 1, ptr null }, ptr %p
  store %"packed name" <{ i8 undef, i32 poison }>, ptr %p
  store {} zeroinitializer, ptr %p
  store [2 x i16] [i16 1, i16 2], ptr %p
  store [4 x i8] c"a\\\22\FF", ptr %p
  store <2 x i32> <i32 1, i32 2>, ptr %p
  store <vscale x 2 x i32> splat (i32 1), ptr %p
  ret void
}

define void @addresses(ptr %"7", ptr %"größe") {
  store ptr @"\FF\22", ptr %"7"
  store ptr addrspace(1) @far, ptr %"größe"
  store ptr addrspacecast (ptr addrspace(1) @far to ptr), ptr %"7"
  store i64 sub (i64 ptrtoint (ptr @0 to i64), i64 1), ptr %"7"
  store ptr getelementptr inbounds nuw ([3 x i8], ptr @0, i64 0, i64 1), ptr %"7"
  store ptr getelementptr inbounds inrange(-1, 2) (i8, ptr @0, i64 1), ptr %"7"
  store ptr dso_local_equivalent @floats, ptr %"7"
  store ptr no_cfi @floats, ptr %"7"
  store ptr ptrauth (ptr @floats, i32 0), ptr %"7"
  ret void
}

!0 = !{i64 0, !"type"}
