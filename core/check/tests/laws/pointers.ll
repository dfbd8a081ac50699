; Laws of pointers, memory and calls. Each function's `%r` is simplified.

@primes = constant [3 x i8] c"\02\03\05"

define i8 @constant-memory(i1 %p) {
  %address = getelementptr i8, ptr @primes, i64 2
  %r = load i8, ptr %address
  ret i8 %r
}

define ptr @poison-operand.gep(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 poison
  ret ptr %r
}

define ptr @gep-undef(i64 %i) {
  %r = getelementptr i8, ptr undef, i64 %i
  ret ptr %r
}

define ptr @gep-zero(ptr %p) {
  %r = getelementptr inbounds [2 x i8], ptr %p, i64 0, i64 0
  ret ptr %r
}

define ptr @gep-empty-elements(ptr %p, i64 %i) {
  %r = getelementptr {}, ptr %p, i64 %i
  ret ptr %r
}

define i64 @sub-addresses(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 3
  %start = ptrtoint ptr %p to i64
  %end = ptrtoint ptr %q to i64
  %r = sub i64 %end, %start
  ret i64 %r
}

define i64 @ptrtoint-moved-pointer(ptr %p, i64 %address) {
  %start = ptrtoint ptr %p to i64
  %distance = sub i64 %address, %start
  %q = getelementptr i8, ptr %p, i64 %distance
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}

define i1 @compare-offsets(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  %r = icmp ugt ptr %q, %p
  ret i1 %r
}

define i1 @compare-objects() {
  %p = alloca i8
  %q = alloca i8
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

define i1 @compare-ptrtoints(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  %start = ptrtoint ptr %p to i64
  %end = ptrtoint ptr %q to i64
  %r = icmp ult i64 %start, %end
  ret i1 %r
}

define i3 @call-nothing() {
  %r = call i3 null()
  ret i3 %r
}

@distances = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @primes to i64), i64 ptrtoint (ptr @distances to i64)) to i32)

define ptr @relative-pointer() {
  %r = call ptr @llvm.load.relative.i32(ptr @distances, i32 0)
  ret ptr %r
}

define ptr @ptrmask-idle(ptr align 8 %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  ret ptr %r
}

declare noalias ptr @allocate()

define i1 @compare-new-memory() {
  %slot = alloca i8
  %new = call ptr @allocate()
  %r = icmp eq ptr %slot, %new
  ret i1 %r
}

define ptr @addrspacecast-back(ptr %p) {
  %far = addrspacecast ptr %p to ptr addrspace(1)
  %r = addrspacecast ptr addrspace(1) %far to ptr
  ret ptr %r
}
