// Why and why not, the settings, steps by hand, and the rule gallery.

import { readFile } from "node:fs/promises";

import { expect, fixture, fragmentOf, type Phiscope, test } from "./site";

const DEFAULT = "mem2reg,instsimplify,simplifycfg";

function example(path: string) {
  return readFile(new URL(`../../examples/${path}.ll`, import.meta.url), "utf8");
}

async function openNearMiss(app: Phiscope, name: string) {
  const source = await example("near-misses/two-entry-phi-to-select");
  await app.open(fragmentOf({ source, pipeline: "simplifycfg", function: name }));
}

async function applyByHand(app: Phiscope, rule: string) {
  await app.page.locator(`[aria-busy=false] [data-offer=${rule}]`).click();
  await app.button("Apply").click();
  await expect(app.card).toHaveAttribute("data-rule", rule);
  await expect(app.card).toContainText("by hand");
}

test("the card's opt command can be copied", async ({ app, page }) => {
  await app.open();
  await app.press("ArrowRight");
  await app.card.getByText("Details").click();
  await app.button("Copy the command").click();
  await expect(app.button("Command copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("opt -S -passes='mem2reg' input.ll");
});

test("clicking a phi says what stops its select, and marks the culprit", async ({ app, page }) => {
  await openNearMiss(app, "safe-to-run-early");
  await app.tap(app.phis);
  await app.button("Which rules almost apply?").click();
  await expect(app.panel.locator("header").getByRole("heading")).toContainText("%each");
  await expect(app.panel.locator("[data-miss]").first()).toContainText(/%share.*divide by zero/);

  const tint = await page.locator(".annotations .tone-bad .tint-row").boundingBox();
  const division = await app.block("divide").getByText("udiv").boundingBox();
  expect(Math.abs(tint.y + tint.height / 2 - division.y - division.height / 2)).toBeLessThan(4);

  await app.press("[");
  await expect(app.panel.locator("header").getByRole("heading")).toContainText("%done");
  await app.press("x");
  await expect(app.panel).toContainText("Click an instruction");
});

test("only a rewrite that would be wrong gets a cross", async ({ app }) => {
  await openNearMiss(app, "safe-to-run-early");
  await app.openTool("Why not");
  await expect(app.panel.locator(".conditions", { hasText: "divide by zero" }).first()).toHaveClass(/failed/);

  await app.open(fragmentOf({ source: "define void @f() {\na:\n  br label %b\nb:\n  ret void\n}", pipeline: "simplifycfg" }));
  await expect(app.panel.locator(".conditions", { hasText: "Nothing stops this" }).first()).toHaveClass(/harmless/);
});

test("the camera goes to a selection that is out of view", async ({ app }) => {
  const blocks = Array.from({ length: 40 }, (_, n) => `b${n}:\n  br label %b${n + 1}\n`).join("");
  await app.open(fragmentOf({ source: `define void @f() {\n${blocks}b40:\n  ret void\n}`, pipeline: "" }));
  await expect(app.block("b40")).not.toBeInViewport();
  await app.press("[");
  await expect(app.block("b40")).toBeInViewport({ ratio: 1 });
  await app.press("f");
  await expect(app.block("b0")).toBeInViewport();
});

test("a budget is raised in one click, and is part of the link", async ({ app }) => {
  await openNearMiss(app, "cheap");
  await app.tap(app.phis);
  await app.button("Which rules almost apply?").click();
  await app.button("Raise the limit to 6").click();
  await expect(app.pipeline).toHaveValue(/threshold=6/);
  await expect(app.card).toContainText("about to make");

  await app.open(new URL(await app.share()).hash);
  await app.page.reload();
  await expect(app.pipeline).toHaveValue(/threshold=6/);
  await expect(app.phis).toHaveCount(1);
  await app.press("End");
  await expect(app.phis).toHaveCount(0);
});

test("a constant comparison offers instsimplify, and the user keeps their step", async ({ app }) => {
  await app.open(fragmentOf({ source: await example("debug-flag"), pipeline: "mem2reg,simplifycfg" }));
  await app.press("End");
  await app.openTool("Why not");
  await app.button("Add instsimplify").click();
  await expect(app.pipeline).toHaveValue(DEFAULT);
  await expect.poll(() => app.lastStep()).toBeGreaterThan(1);
  await app.expectStep(1);
  await expect(app.alert).toHaveCount(0);
  await app.press("End");
  await expect(app.blocks).toHaveCount(1);
});

test("the panel switches rules, sets thresholds and applies presets", async ({ app }) => {
  await openNearMiss(app, "cheap");
  await app.openTool("Rules");
  await app.button("Textbook").click();
  await expect(app.pipeline).toHaveValue(/only=merge-blocks/);
  await app.button("Early").click();
  await expect(app.pipeline).toHaveValue(DEFAULT);

  await app.panel.getByRole("searchbox").fill("two-entry");
  await app.panel.getByRole("spinbutton").fill("12");
  await expect(app.card).toContainText("about to make");
  await app.panel.getByRole("switch", { name: /two-entry-phi-to-select/ }).click();
  await expect(app.pipeline).toHaveValue(/threshold=12;without=two-entry-phi-to-select>/);
  await expect(app.card).toContainText("Nothing to rewrite");
  await expect(app.panel).toContainText("Your own settings");
});

test("text that is no threshold says which value is used, and does not stay", async ({ app }) => {
  await openNearMiss(app, "cheap");
  await app.openTool("Rules");
  await app.panel.getByRole("searchbox").fill("two-entry");
  const field = app.panel.getByRole("spinbutton");
  await field.fill("12");
  for (const text of ["-1", "1.5", "", "4294967296"]) {
    await field.fill(text);
    await expect(app.alert).toContainText("12 is used");
    await app.press("Enter");
    await expect(field).toHaveValue("12");
    await expect(app.alert).toHaveCount(0);
  }
  await expect(app.pipeline).toHaveValue(/threshold=12/);
});

test("switches that are turned all at once all count", async ({ app }) => {
  await app.open();
  await app.openTool("Rules");
  await expect(app.button("Early")).toHaveAttribute("aria-pressed", "true");
  await app.panel.getByRole("switch", { name: /^(mem2reg|instsimplify|jump-threading)$/ }).evaluateAll((switches) => {
    for (const each of switches) (each as HTMLElement).click();
  });
  await expect(app.pipeline).toHaveValue("simplifycfg,jump-threading");
});

test("a step by hand is previewed, applied and undone, and the passes take over", async ({ app, page }) => {
  await app.open();
  await app.choose(/^A debug flag/);
  await app.expectFunction("twice");
  await app.openTool("By hand");
  await expect(page.locator(".annotations .tag")).not.toHaveCount(0);

  await page.locator("[data-offer=forward-single-store]").click();
  await expect(app.block("entry")).not.toContainText("alloca");
  await app.expectStep(0);
  await app.button("Cancel").click();
  await expect(app.block("entry")).toContainText("alloca");

  await applyByHand(app, "forward-single-store");
  await applyByHand(app, "fold-instruction");
  await app.button("Undo").click();
  await app.expectStep(1);
  expect(await app.lastStep()).toBe(1);

  await app.button("Let the passes take over").click();
  await expect(app.card).toContainText("instsimplify");
  await app.press("End");
  await expect(app.blocks).toHaveCount(1);
});

test("steps by hand survive a link, and come back with their draft", async ({ app, context }) => {
  await app.open();
  await app.paste(await example("debug-flag"));
  await app.expectFunction("twice");
  await app.button("Next step").click();
  await app.openTool("By hand");
  await applyByHand(app, "fold-instruction");

  const other = await context.newPage();
  await other.goto(await app.share());
  await expect(other.locator("[data-step]")).toContainText("Step 2 of 2 · by hand");
  await other.goto(app.site);
  await other.getByRole("button", { name: "Next step" }).click({ clickCount: 2 });
  await expect(other.locator("[data-step]")).toContainText("Step 2 of 2 · by hand");
});

// People have links like this one. Never change it.
test("the stored link with steps by hand opens whole", async ({ app }) => {
  await app.open((await fixture("links/v1-by-hand.txt")).trim());
  await expect(app.card).toHaveAttribute("data-rule", "fold-constant-branch");
  await expect(app.card).toContainText("by hand");
  await expect(app.alert).toHaveCount(0);
  await app.press("End");
  await expect(app.blocks).toHaveCount(1);
});

test("the gallery is fetched on demand, and opens a rule's example and near miss", async ({ app, page }) => {
  const fetched = [];
  page.on("request", (request) => request.url().endsWith(".ll") && fetched.push(request.url()));
  await app.open();
  await app.press("ArrowRight", "ArrowRight");
  expect(fetched).toEqual([]);
  await app.card.getByText("Details").click();
  await app.card.getByRole("button", { name: "two-entry-phi-to-select" }).click();

  const gallery = page.getByRole("dialog", { name: "Rule gallery" });
  await expect(gallery.getByRole("group", { name: "Before" }).locator("[data-phi]")).toHaveCount(1);
  await expect(gallery.getByRole("group", { name: "After" })).toContainText("select");
  expect(fetched).toHaveLength(2);
  await gallery.getByRole("listitem").filter({ hasText: "The arms cost" }).getByRole("link").click();
  await expect(app.panel).toContainText("Raise the limit to 6");
  await app.expectFunction("cheap");

  await app.panel.locator("[data-miss] h3 button").click();
  await gallery.getByRole("searchbox").fill("constant branch");
  await gallery.locator("[data-entry=fold-constant-branch]").click();
  await expect(gallery).toContainText("This rule has no conditions");
  await gallery.getByRole("link", { name: "Open this example" }).click();
  await expect(app.card).toHaveAttribute("data-rule", "fold-constant-branch");
  await expect(gallery).toHaveCount(0);
});

test("stepping goes on while a question is stuck, and the next question replaces its worker", async ({ app }) => {
  await app.open();
  await app.openTool("Why not");
  await expect(app.panel.locator("[aria-busy=false]")).toBeVisible();
  const [, worker] = await app.workers("engine");
  await worker.evaluate("void (self.swallowed = new Promise((done) => (onmessage = () => done())))");
  await app.press("ArrowRight");
  await app.expectStep(1);
  await worker.evaluate("swallowed");
  await expect(app.panel.locator("[aria-busy=true]")).toBeVisible();

  await app.press("ArrowRight");
  await app.expectStep(2);
  await expect(app.panel.locator("[aria-busy=false]")).toBeVisible();
});
