// Functions of any size for the scaling rows, written as clang writes them at -O0.

export const times = (count: number, piece: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => piece(index)).join("");

/** `int f(int x) { int sum = 0; BODY return sum; }` */
const wrapped = (slots: string, body: string): string => `declare i32 @next(i32)

define i32 @f(i32 %x) {
entry:
  %x.addr = alloca i32
  %sum = alloca i32
${slots}  store i32 %x, ptr %x.addr
  store i32 0, ptr %sum
${body}  %result = load i32, ptr %sum
  ret i32 %result
}
`;

/** `sum = next(sum + i);`, which must stay in its block, or `sum += i;`, which need not. */
const update = (i: number): string => `  %old${i} = load i32, ptr %sum
  %add${i} = add nsw i32 %old${i}, ${i + 1}
${i % 2 ? `  %call${i} = call i32 @next(i32 %add${i})\n` : ""}  store i32 %${i % 2 ? "call" : "add"}${i}, ptr %sum
`;

/** `if (x > i) UPDATE`, one after another. */
function ifs(count: number): string {
  const one = (i: number): string => `  %x${i} = load i32, ptr %x.addr
  %cmp${i} = icmp sgt i32 %x${i}, ${i}
  br i1 %cmp${i}, label %then${i}, label %end${i}
then${i}:
${update(i)}  br label %end${i}
end${i}:
`;
  return wrapped("", times(count, one));
}

/** `for (int i = 0; i < x; i++) { UPDATE`. `counter` numbers the variable that it counts with. */
const open = (i: number, counter = i): string => `  store i32 0, ptr %i${counter}
  br label %cond${i}
cond${i}:
  %at${i} = load i32, ptr %i${counter}
  %x${i} = load i32, ptr %x.addr
  %cmp${i} = icmp slt i32 %at${i}, %x${i}
  br i1 %cmp${i}, label %body${i}, label %end${i}
body${i}:
${update(i)}`;

const close = (i: number, counter = i): string => `  br label %step${i}
step${i}:
  %was${i} = load i32, ptr %i${counter}
  %inc${i} = add nsw i32 %was${i}, 1
  store i32 %inc${i}, ptr %i${counter}
  br label %cond${i}
end${i}:
`;

const counters = (count: number): string => times(count, (i) => `  %i${i} = alloca i32\n`);

/** Each loop is inside the last, and has a counter of its own. */
const loops = (count: number): string => wrapped(counters(count), times(count, open) + times(count, (i) => close(count - 1 - i)));

/** The same with one counter for all, so that the live sets stay small. */
const loopsWithOneCounter = (count: number): string =>
  wrapped(counters(1), times(count, (i) => open(i, 0)) + times(count, (i) => close(count - 1 - i, 0)));

const loopsInARow = (count: number): string => wrapped(counters(count), times(count, (i) => open(i) + close(i)));

/** `switch (x) { case i: UPDATE break; … }`, where every third case only sets `sum`. */
function cases(count: number): string {
  const labels = times(count, (i) => `    i32 ${i}, label %case${i}\n`);
  const arm = (i: number): string => `case${i}:\n${i % 3 ? update(i) : `  store i32 ${i}, ptr %sum\n`}  br label %end\n`;
  const test = `  %tested = load i32, ptr %x.addr\n  switch i32 %tested, label %end [\n${labels}  ]\n`;
  return wrapped("", `${test}${times(count, arm)}end:\n`);
}

/** `sum += twice(p[i % 7].x * 8) + p[i % 7].x;` on a copy of the struct, all in one block. */
function statements(count: number): string {
  const one = (i: number): string => `  %at${i} = getelementptr inbounds { i32, i32 }, ptr @points, i64 ${i % 7}
  call void @llvm.memcpy.p0.p0.i64(ptr %point, ptr %at${i}, i64 8, i1 false)
  %field${i} = load i32, ptr %point
  %scaled${i} = mul nsw i32 %field${i}, 8
  %call${i} = call i32 @twice(i32 %scaled${i})
  %again${i} = load i32, ptr %point
  %both${i} = add nsw i32 %call${i}, %again${i}
  %old${i} = load i32, ptr %sum
  %new${i} = add nsw i32 %old${i}, %both${i}
  store i32 %new${i}, ptr %sum
`;
  const others = `@points = global [7 x { i32, i32 }] zeroinitializer
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define i32 @twice(i32 %n) {
  %twice = add i32 %n, %n
  ret i32 %twice
}
`;
  return others + wrapped("  %point = alloca { i32, i32 }\n", times(count, one));
}

export const PASS_SHAPES = { "Chain of ifs": ifs, "Loops in a row": loopsInARow, "Wide switch": cases, "One long block": statements };

export const SHAPES = { "Chain of ifs": ifs, "Nested loops": loops, "Wide switch": cases };

export const DATAFLOW_SHAPES = { "Chain of ifs": ifs, "Loops in a row": loopsInARow, "Nested loops with one counter": loopsWithOneCounter, "Wide switch": cases };
