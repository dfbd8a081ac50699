; passes: forward-switch-condition

; %small gives 1 for case 2 as well.
define i32 @own-edge(i32 %key) {
entry:
  switch i32 %key, label %done [
    i32 1, label %small
    i32 2, label %small
  ]

small:
  br label %done

done:
  %result = phi i32 [ 1, %small ], [ 0, %entry ]
  ret i32 %result
}

; Only one case gives its own number.
define i32 @helps(i32 %key) {
entry:
  switch i32 %key, label %done [
    i32 1, label %case1
    i32 2, label %case2
  ]

case1:
  br label %done

case2:
  br label %done

done:
  %result = phi i32 [ 1, %case1 ], [ 25, %case2 ], [ 0, %entry ]
  ret i32 %result
}
