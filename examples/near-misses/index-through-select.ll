; passes: sroa

; One of the two indices is not a constant.
define void @indices-become-constant(i1 %first, i64 %i) {
entry:
  %list = alloca [4 x i32]
  %index = select i1 %first, i64 0, i64 %i
  %place = getelementptr inbounds i32, ptr %list, i64 %index
  store i32 1, ptr %place
  ret void
}
