// A law of the user's own: its verdict, its steps, and its link.

import { expect, fixture, fragmentOf, test } from "./site";

const source = "define i32 @f(i32 %n) {\nentry:\n  %half = sdiv i32 %n, 2\n  %twice = add i32 %half, %half\n  ret i32 %twice\n}\n";

function law(from: string, to: string) {
  const side = (name: string, body: string) => `define i32 @${name}(i32 %x) {\n  %r = ${body}\n  ret i32 %r\n}\n`;
  return side("src", from) + side("tgt", to);
}

test("a law is checked, runs as a rule, and is kept by a link", async ({ app }) => {
  await app.open(fragmentOf({ source, pipeline: "mem2reg" }));
  await app.openTool("Law");
  const editor = app.panel.getByLabel("Your law");
  await app.paste(law("add i32 %x, %x", "shift i32 %x, 1"), editor);
  await expect(app.alert).toContainText("line 6");
  await app.paste(law("add i32 %x, %x", "shl i32 %x, 1"), editor);
  await expect(app.panel.locator("[data-verdict]")).toHaveAttribute("data-verdict", "proved");
  await app.button("Add own-law").click();
  await app.button("Go to that step").click();
  await expect(app.block("entry")).toContainText("shl");

  const link = await app.share();
  expect(link).toContain("#v7.");
  await app.open(new URL(link).hash);
  await expect(editor).toContainText("shl");
  await expect(app.card).toHaveAttribute("data-rule", "own-law");
});

test("a wrong law runs only through Apply anyway", async ({ app }) => {
  const wrong = law("sdiv i32 %x, 2", "ashr i32 %x, 1");
  await app.open(fragmentOf({ source, pipeline: "own-law", law: wrong, overlay: { topic: "law" } }));
  await expect(app.panel.locator("[data-verdict]")).toHaveAttribute("data-verdict", "wrong");
  await app.button("Show those places").click();
  await expect(app.block("entry")).toContainText("sdiv");
  await app.button("Apply anyway").click();
  await expect(app.block("entry")).toContainText("ashr");
  await expect(app.card.locator("[data-verdict]")).toHaveAttribute("data-verdict", "wrong");
});

// People have links like this. Never change it.
test("the stored link v7-law.txt opens at the step of its law", async ({ app }) => {
  await app.open((await fixture("links/v7-law.txt")).trim());
  await expect(app.card).toHaveAttribute("data-rule", "own-law");
  await expect(app.block("entry")).toContainText("shl");
});
