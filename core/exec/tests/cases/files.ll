@stdin = external global ptr

; open "data.txt" | "r" => the program itself did not make "data.txt"
; open "data.txt" | "a" => the program itself did not make "data.txt"
; open "data.txt" | "wx" => the program itself did not make "data.txt"
; open "/dev/stdout" | "w" => does not model real files
; open "data.txt" | "w" => true
; open "data.txt" | "q" => false
define i1 @open(ptr %name, ptr %mode) {
  %file = call ptr @fopen(ptr %name, ptr %mode)
  %opened = icmp ne ptr %file, null
  ret i1 %opened
}

; delete "data.txt" => does not model real files
define i32 @delete(ptr %name) { %r = call i32 @remove(ptr %name) ret i32 %r }

; closed => the memory was freed at @getc
define i32 @closed() {
  %file = call ptr @tmpfile()
  call i32 @fclose(ptr %file)
  %r = call i32 @getc(ptr %file)
  ret i32 %r
}

; from_the_keyboard => does not model standard input
define i32 @from_the_keyboard() { %in = load ptr, ptr @stdin %r = call i32 @getc(ptr %in) ret i32 %r }

; far_out => bytes of memory at @fputc
define void @far_out() {
  %file = call ptr @tmpfile()
  call i32 @fseek(ptr %file, i64 9223372036854775807, i32 0)
  call i32 @fputc(i32 65, ptr %file)
  ret void
}

; descriptor 2 | "abc" => 3
; descriptor 3 | "abc" => any descriptor but 1 and 2
define i64 @descriptor(i32 %fd, ptr %text) { %r = call i64 @write(i32 %fd, ptr %text, i64 3) ret i64 %r }

; own_write => 0
define i32 @own_write() { %r = call i32 @write(i32 5) ret i32 %r }
