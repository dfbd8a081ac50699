%struct.S = type { i32, i32 (i8*, ...)* }
@table = global [2 x i8*] zeroinitializer

define i32 @f(%struct.S* byval align 8, i32 addrspace(1)* nocapture) {
  %3 = alloca i32, i32 1
  %4 = bitcast i32* %3 to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %4)
  %5 = bitcast %struct.S* %0 to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %5)
  call i32 @f(%struct.S* byval %0, i32 addrspace(1)* nocapture null) readonly argmemonly
  br label %7

; <label>:7:                                      ; preds = %2
  ret i32 %6
  uselistorder i32* %3, { 1, 0 }
}

declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture)
