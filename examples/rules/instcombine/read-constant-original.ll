; passes: instcombine<no-verify-fixpoint>
; int primes[] = {2, 3, 5, 7}; is never changed, so it needs no copy.

@initial = private constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @prime(i64 %i) {
entry:
  %primes = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %primes, ptr @initial, i64 16, i1 false)
  %at = getelementptr inbounds i32, ptr %primes, i64 %i
  %prime = load i32, ptr %at
  ret i32 %prime
}
