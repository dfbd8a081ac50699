; passes: fold-implied-branch

declare void @guardian()

; %check is also entered by way of %young, where %age may be anything up to 65.
define i32 @only-way-in(i32 %age) {
entry:
  %senior = icmp sgt i32 %age, 65
  br i1 %senior, label %check, label %young

young:
  call void @guardian()
  br label %check

check:
  %adult = icmp sgt i32 %age, 17
  br i1 %adult, label %admit, label %refuse

admit:
  ret i32 1

refuse:
  ret i32 0
}
