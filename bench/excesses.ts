// Inputs that are just past a limit, which is where a refusal comes latest.

import { times } from "./shapes";

export interface Excess {
  limit: string;
  extension: "ll" | "c";
  /** The command and its options, if not `opt`. */
  command?: string[];
  text: () => string;
}

const MEBIBYTE = 2 ** 20;
const EACH_BLOCK_TWICE = ["-p", "fold-same-target-branch,merge-blocks"];

const inFunction = (body: string): string => `define void @f() {\n${body}ret void\n}\n`;
const blocks = (count: number): string => inFunction(times(count, (n) => `br i1 true, label %b${n}, label %b${n}\nb${n}:\n`));
/** Each arm falls through to the next, so each block that is skipped hands on all the edges so far. */
const ladder = (count: number): string =>
  `define void @f(i32 %x) {\n${times(count, (n) => `%is${n} = icmp eq i32 %x, ${n}\nbr i1 %is${n}, label %b${n}, label %t${n}\nt${n}:\n`)}unreachable
${times(count, (n) => `b${n}:\nbr label %b${n + 1}\n`)}b${count}:\nret void\n}\n`;
const nested = (open: string, core: string, close: string): string => open.repeat(100_000) + core + close.repeat(100_000);
const doubling = `#define N0 1,\n${times(40, (n) => `#define N${n + 1} N${n} N${n}\n`)}`;

export const EXCESSES: Excess[] = [
  { limit: "Input", extension: "ll", text: () => ";\n".repeat(64 * MEBIBYTE + 1) },
  { limit: "Functions", extension: "ll", text: () => times(250_001, (n) => `define void @f${n}() {\n  ret void\n}\n`) },
  { limit: "Globals and metadata", extension: "ll", text: () => times(2_000_002, (n) => `!${n} = !{i32 ${n}}\n`) },
  { limit: "Instructions", extension: "ll", text: () => inFunction(times(1_000_001, (n) => `  %v${n} = add i32 ${n}, 1\n`)) },
  { limit: "Nesting of types", extension: "ll", text: () => `@g = external global ${nested("[1 x ", "i8", "]")}` },
  { limit: "Wide constants", extension: "ll", text: () => times(4097, (n) => `@g${n} = global i65536 ${n}\n`) },
  { limit: "Steps", extension: "ll", command: ["opt", ...EACH_BLOCK_TWICE], text: () => blocks(500_001) },
  { limit: "Steps that are kept", extension: "ll", command: ["draw", ...EACH_BLOCK_TWICE], text: () => blocks(100_001) },
  { limit: "Edits that are kept", extension: "ll", command: ["draw", "-p", "skip-empty-block"], text: () => ladder(3000) },
  { limit: "Dataflow facts", extension: "ll", command: ["flow", "-a", "dominators"], text: () => blocks(20_000) },
  { limit: "C source", extension: "c", text: () => "int x;\n".repeat(700_000) },
  { limit: "Nesting in C", extension: "c", text: () => `int x = ${nested("(", "1", ")")};` },
  { limit: "Macro expansion", extension: "c", text: () => `${doubling}int a[] = { N40 };` },
  { limit: "Measuring `#if`s", extension: "c", text: () => `#define F(x) x##0\n${"#if F(1)\n#endif\n".repeat(5000)}` },
  { limit: "Initialisers", extension: "c", text: () => times(21, (n) => `char a${n}[] = { [0 ... 99999] = 1 };\n`) },
];
