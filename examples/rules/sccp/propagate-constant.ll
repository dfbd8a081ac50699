; passes: sccp
; %verbose is 0, so the edge to %double is never taken. Then only 4 can reach the phi.
define i32 @indent(i32 %depth) {
entry:
  %verbose = and i32 6, 1
  %is_verbose = icmp ne i32 %verbose, 0
  br i1 %is_verbose, label %double, label %done

double:
  br label %done

done:
  %width = phi i32 [ 8, %double ], [ 4, %entry ]
  %spaces = mul i32 %depth, %width
  ret i32 %spaces
}
