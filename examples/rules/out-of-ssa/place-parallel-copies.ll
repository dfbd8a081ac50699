; passes: place-parallel-copies
; %larger becomes a variable, which both arms write and %done reads.

define i32 @max(i32 %a, i32 %b) {
entry:
  %first = icmp sgt i32 %a, %b
  br i1 %first, label %take.a, label %take.b

take.a:
  br label %done

take.b:
  br label %done

done:
  %larger = phi i32 [ %a, %take.a ], [ %b, %take.b ]
  ret i32 %larger
}
