; What is known of the results of calls and casts.

@pair = constant { i32, i32 } { i32 5, i32 6 }

declare ptr @same(ptr returned)

define void @pointers(ptr nonnull %p, ptr byval(i32) %copy) {
  %again = call ptr @same(ptr %p)
  %is_null = icmp eq ptr %again, null ; → false
  %is_same = icmp eq ptr %again, %p ; → true
  %slot = alloca i32
  %is_slot = icmp eq ptr %copy, %slot ; → false
  %laundered = call ptr @llvm.launder.invariant.group.p0(ptr @pair)
  %second = getelementptr i8, ptr %laundered, i64 4
  %loaded = load i32, ptr %second ; → 6
  %moved = icmp eq ptr @pair, inttoptr (i64 add (i64 ptrtoint (ptr @pair to i64), i64 4) to ptr) ; → false
  ret void
}

define void @ranges(i8 %x, half %h, i32 %n) {
  %odd = or i8 %x, 1
  %size = call i8 @llvm.abs.i8(i8 %odd, i1 false)
  %is_negative = icmp slt i8 %size, 0 ; → false
  %whole = fptosi half %h to i32
  %is_huge = icmp sgt i32 %whole, 70000 ; → false
  %halved = lshr exact i8 20, %x
  %is_small = icmp ult i8 %halved, 5 ; → false
  %float = uitofp i32 %n to float
  %bits = bitcast float %float to i32
  %has_sign = icmp slt i32 %bits, 0 ; → false
  %below = icmp slt i8 %x, 0
  %negated = sub nsw i8 0, %x
  %magnitude = select i1 %below, i8 %negated, i8 %x
  %is_magnitude = icmp sge i8 %magnitude, 0 ; → true
  ret void
}

define void @constants() {
  %fixed = call i8 @llvm.smul.fix.sat.i8(i8 100, i8 8, i32 2) ; → 127
  %undef = call i8 @llvm.umax.i8(i8 3, i8 undef) ; → -1
  ret void
}

define void @assumed(i8 %x, ptr %p, i64 %i) {
  %count = call i8 @llvm.ctpop.i8(i8 %x)
  %is_power = icmp eq i8 %count, 1
  call void @llvm.assume(i1 %is_power) [ "dereferenceable"(ptr %p, i64 1) ]
  %less = add i8 %x, -1
  %common = and i8 %less, %x ; → 0
  %is_null = icmp eq ptr %p, null ; → false
  ret void
}

define void @addresses(ptr %p, i64 %i) {
  %field = getelementptr inbounds { i32, i32 }, ptr %p, i64 %i, i32 1
  %is_null = icmp eq ptr %field, null ; → false
  %size = ptrtoint ptr getelementptr (i64, ptr null, i64 1) to i64 ; → 8
  %nothing = call ptr @llvm.strip.invariant.group.p0(ptr null) ; → null
  ret void
}
