; passes: sroa

; The row is a constant on each path, but the column is not.
define void @indices-become-constant(i1 %last, i64 %column) {
entry:
  %grid = alloca [2 x [2 x i32]]
  br i1 %last, label %advance, label %write

advance:
  br label %write

write:
  %row = phi i64 [ 0, %entry ], [ 1, %advance ]
  %place = getelementptr inbounds [2 x i32], ptr %grid, i64 %row, i64 %column
  store i32 1, ptr %place
  ret void
}

; %loaded does not exist in the entry block.
define void @known-in-entry(i1 %far, ptr %link) {
entry:
  %pair = alloca [2 x i32]
  br i1 %far, label %follow, label %write

follow:
  %loaded = load ptr, ptr %link
  br label %write

write:
  %base = phi ptr [ %pair, %entry ], [ %loaded, %follow ]
  %place = getelementptr inbounds i32, ptr %base, i64 1
  store i32 1, ptr %place
  ret void
}
