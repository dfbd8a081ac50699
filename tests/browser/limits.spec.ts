// Input at the limits, where the worker's small stack matters, and files as people bring them.

import { expect, type Phiscope, test } from "./site";

const nest = (open: string, core: string, close: string, depth: number) => open.repeat(depth) + core + close.repeat(depth);
const lines = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");

const inIr = (instruction: string) => `define void @deep() {\n  ${instruction}\n  ret void\n}\n`;
const inC = (expression: string) => `int deep(int x) {\n  return ${expression};\n}\n`;

/** What nests, a program of a given depth, the most that is read, and the words of the refusal. */
const LIMITS: [string, (depth: number) => string, number, string][] = [
  ["IR types", (n) => inIr(`%x = alloca ${nest("[1 x ", "i8", "]", n)}`), 128, "nested deeper than the limit"],
  ["IR constants", (n) => inIr(`%x = freeze ${nest("ptr getelementptr (i8, ", "ptr @deep", ", i64 1)", n)}`), 128, "nested deeper than the limit"],
  ["C brackets", (n) => inC(nest("deep(", "x", ")", n)), 90, "limit"],
  ["C blocks", (n) => `void deep(int x) {\n${nest("if (x) {", "x++;", "}", n)}\n}\n`, 96, "limit"],
  ["C operators", (n) => inC(`x${" + x".repeat(n)}`), 990, "limit of 1000 operators"],
  ["C types", (n) => `int ${"*".repeat(n)}p;\n${inC("!p")}`, 95, "limit"],
  ["macros in macros", (n) => `#define M0 x\n${lines(n - 1, (i) => `#define M${i + 1} M${i}`)}${inC(`M${n - 1}`)}`, 200, "macros nest deeper"],
  ["macro calls", (n) => `#define F(a) a\n${inC(nest("F(", "x", ")", n))}`, 190, "macros nest deeper"],
  ["macros that double", (n) => `#define M0\n${lines(n, (i) => `#define M${i + 1} M${i} M${i}`)}${inC(`M${n} x`)}`, 14, "macros expand past the limit"],
];

for (const [what, program, most, refusal] of LIMITS) {
  test(`${what} are drawn up to their limit, and past it refused with the text kept`, async ({ app, page }) => {
    await app.open();
    await app.paste(program(most));
    await expect(app.picker).toHaveValue("deep");
    await expect(app.blocks.first()).toBeVisible();
    await expect(app.alert).toHaveCount(0);

    const past = program(most + 20);
    await app.paste(past);
    await expect(app.alert).toContainText(refusal);
    await expect(app.alert).toContainText(/Line \d+/);

    await page.reload();
    await expect(app.alert).toContainText(refusal);
    await app.editor.click();
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await app.press("ControlOrMeta+a", "ControlOrMeta+c");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(past);
  });
}

async function drop(app: Phiscope, name: string, bytes: Buffer) {
  const dataTransfer = await app.page.evaluateHandle(([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, [name, [...bytes]] as const);
  await app.editor.dispatchEvent("drop", { dataTransfer });
}

const ir = (name: string) => `define i32 @${name}(i32 %x) {\r\n  ret i32 %x\r\n}\r\n`;
const c = (name: string) => `int ${name}(int x) {\r\n  return x;\r\n}\r\n`;

test("a dropped file opens in any encoding, and under the other language's name", async ({ app }) => {
  await app.open();
  const files: [string, Buffer][] = [
    ["LITTLE.C", Buffer.from(`\uFEFF${c("little")}`, "utf16le")],
    ["BIG.LL", Buffer.from(`\uFEFF${ir("big")}`, "utf16le").swap16()],
    ["latin.c", Buffer.from(`/* café */\n${c("latin")}`, "latin1")],
    ["commented.ll", Buffer.from(`/* café */\n${ir("commented")}`, "latin1")],
    ["slide.c", Buffer.from(c("slide").replaceAll(" ", "\u00A0"))],
    ["lowered.c", Buffer.from(ir("lowered"))],
    ["source.ll", Buffer.from(c("source"))],
  ];
  for (const [name, bytes] of files) {
    await drop(app, name, bytes);
    await expect(app.picker).toHaveValue(name.split(".")[0].toLowerCase());
    await expect(app.alert).toHaveCount(0);
  }
});

test("a dropped file that is not a program is named, and the open text stays", async ({ app }) => {
  await app.open();
  const files: [string, Buffer, string][] = [
    ["a.c", Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14]), "llvm-dis"],
    ["a.o", Buffer.from("\x7FELF\x02\x01"), "object file"],
    ["A.CPP", Buffer.from(c("plain")), "clang++"],
    ["a.ll", Buffer.from(ir("unmarked"), "utf16le"), "no byte-order mark"],
    ["a.ll.gz", Buffer.from([0x1f, 0x8b, 8, 0]), "compressed"],
    ["empty.c", Buffer.from([]), "empty.c is empty"],
  ];
  for (const [name, bytes, words] of files) {
    await drop(app, name, bytes);
    await expect(app.alert).toContainText(words);
    await app.expectFunction("distance");
  }
});

test("a file past the limit on size is refused unread, with the way out", async ({ app, page }) => {
  await app.open();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(2 ** 27 + 1).fill(32)], "huge.ll"));
    return transfer;
  });
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(app.alert).toContainText(/limit of 128 MiB.*llvm-extract/);
  await app.expectFunction("distance");
});

test("a trace past the limit on steps opens as far as that, and says so", async ({ app, page }) => {
  test.slow();
  await app.open();
  const buffer = Buffer.from(`define void @many() {\nentry:\n${lines(200_001, (n) => `%${n} = alloca i8`)}ret void\n}\n`);
  await page.locator(".source input[type=file]").setInputFiles({ name: "many.ll", mimeType: "text/plain", buffer });
  await expect(app.card).toContainText("stopped at the limit of 200000 steps", { timeout: 60_000 });
  expect(await app.lastStep()).toBe(200_000);
});

test("C++ and an undecodable byte in a C file are located", async ({ app }) => {
  await app.open();
  await drop(app, "a.c", Buffer.from(`\n#include <iostream>\n${c("f")}`));
  await expect(app.alert).toContainText(/Line 2.*clang\+\+/s);
  await drop(app, "b.c", Buffer.from(`${c("f")}char *word = "café";`, "latin1"));
  await expect(app.alert).toContainText(/Line 4.*not UTF-8/s);
});
