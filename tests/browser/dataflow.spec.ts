// The dataflow overlays and their walkthroughs. Their words are tested in core/session.

import { readFile } from "node:fs/promises";

import { expectAccessible } from "./axe";
import { expect, fixture, type Phiscope, test } from "./site";

const PROGRAM = `function f(n)
Start: s = 0
       i = 0
Test:  if i >= 10 goto Done
Body:  s = s + n
       i = i + 1
       goto Test
Done:  return s
`;

async function analyse(app: Phiscope, analysis: string) {
  await app.visit();
  await app.paste(PROGRAM);
  await expect(app.block("Body")).toBeVisible();
  await app.openTool("Analyse");
  await app.button(analysis).click();
}

const walkthrough = (app: Phiscope) => app.page.getByRole("region", { name: "Walkthrough" });
const sheet = (app: Phiscope) => app.page.getByRole("group", { name: "Table of the analysis" });

test("one press visits one block, and a link opens at that visit", async ({ app, page }) => {
  await analyse(app, "Liveness");
  await app.button("Compute it step by step").click();
  await app.button("Skip gen and kill").click();
  await expect(walkthrough(app)).toContainText("Every set starts empty");
  await app.press("ArrowRight", "ArrowRight");
  await expect(walkthrough(app)).toContainText("visit Body");
  await expect(sheet(app).locator("tr.current .added")).toHaveText(["n", "s", "i"]);
  await expect(page.getByRole("img", { name: "The value was ∅, and is n, s, i" })).toBeVisible();
  await expectAccessible(page);

  await app.button("Bit vectors").click();
  await expect(sheet(app)).toContainText("The bits, from the left: n, s, i.");
  const link = await app.share();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(walkthrough(app)).toContainText("visit Body");
  await expect(app.button("Bit vectors")).toHaveAttribute("aria-pressed", "true");
  await app.press("End");
  await expect(walkthrough(app)).toContainText("The fixed point");
  await app.press("Escape");
  await expect(app.button("Liveness")).toHaveAttribute("aria-pressed", "true");
});

test("a fact and a statement say why when they are clicked", async ({ app, page }) => {
  await analyse(app, "Reaching definitions");
  await app.panel.getByRole("row", { name: /^Done/ }).getByRole("button", { name: "d3" }).first().click();
  await expect(app.panel).toContainText("On the path Body → Test → Done, s = s + n is that definition");
  await expect(page.locator(".annotations .tint-edge")).toHaveCount(2);
  await expectAccessible(page);

  await app.button("Back to the solution").click();
  await expect(app.panel).toContainText("Click a fact");
  await app.tap(app.block("Done").getByText("return"));
  await expect(app.panel).toContainText("What reaches the use of s: s = 0 in Start s = s + n in Body");
});

test("the table for an exam is offered only with a dataflow analysis", async ({ app, page }) => {
  await analyse(app, "Loops");
  await expect(app.panel).toContainText("natural loop");
  await app.button("Export").click();
  await expect(app.button(/^Solved table/)).toHaveCount(0);
  await app.press("Escape");

  await app.button("Intervals").click();
  await expect(app.panel).toContainText("i in [0, 10]");
  await app.button("Export").click();
  const download = page.waitForEvent("download");
  await app.button(/^Solved table, Markdown/).click();
  expect((await download).suggestedFilename()).toBe("f-solved-table.md");
  expect(await readFile(await (await download).path(), "utf8")).toContain("widened");
});

// People have links like this. Never change it.
test("the stored link v6-dataflow.txt opens its visit, also when presenting", async ({ app }) => {
  await app.open((await fixture("links/v6-dataflow.txt")).trim());
  await expect(walkthrough(app)).toContainText("visit B");
  await app.button("Present").click();
  await expect(sheet(app)).toContainText("The bits, from the left: d1, d2.");
  await app.press("PageDown");
  await expect(walkthrough(app)).toContainText("visit C");
});
