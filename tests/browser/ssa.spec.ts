// The walkthrough, the overlays, why a phi is there, phi sources, and the SSA examples.

import { readFile } from "node:fs/promises";

import { expect, fragmentOf, type Phiscope, test } from "./site";

test.use({ contextOptions: { reducedMotion: "reduce" } });

async function openExample(app: Phiscope, name: string, link: object) {
  const source = await readFile(new URL(`../../examples/${name}.ll`, import.meta.url), "utf8");
  await app.open(fragmentOf({ source, pipeline: "mem2reg", ...link }));
}

const tags = (app: Phiscope) => app.page.locator(".annotations .tag");
const legend = (app: Phiscope) => app.page.getByRole("list", { name: "Legend" });
const node = (app: Phiscope, name: string) => app.page.locator(`[data-node="${name}"]`);
const explore = (app: Phiscope) => app.openTool("Analyse");

async function enterWalkthrough(app: Phiscope) {
  await app.press("ArrowRight");
  await app.button("Walk through it").click();
  const walk = app.page.getByRole("region", { name: "Walkthrough" });
  await expect(walk).toContainText("Move 0 of");
  return walk;
}

test("a walkthrough places phis, renames, and returns to its step", async ({ app, page }) => {
  await app.open();
  await app.choose(/^A header in its own frontier/);
  await expect(app.pipeline).toHaveValue("mem2reg");
  await app.expectFunction("halve");
  await expect(app.card).toContainText("@halve");
  const walk = await enterWalkthrough(app);
  await expect(app.phis).toHaveCount(0);

  await app.press("ArrowRight");
  await expect(legend(app)).toContainText("Worklist: %entry, %loop");
  await app.press("ArrowRight", "ArrowRight");
  await expect(legend(app)).toContainText("Its frontier: %loop");
  await expect(app.phis).toContainText("?");
  await app.button("Next step").click();
  await expect(legend(app)).toContainText("Live on entry to %loop, %done");

  await app.press("ArrowRight", "ArrowRight", "ArrowRight");
  const stack = page.getByRole("list", { name: "Stack" }).getByRole("listitem");
  await expect(stack).toHaveText(["%n.0 from %loop", "%start from %entry", "undef before any store"]);
  await expect(node(app, "loop")).toHaveAttribute("aria-current", "true");
  await app.press("ArrowLeft");
  await expect(stack).toHaveCount(2);

  await app.press("Escape");
  await expect(walk).toBeHidden();
  await app.expectStep(1);
  await expect(app.phis).toContainText("%half");
  await expect(app.editor).toBeVisible();
  await app.press("ArrowLeft");
  await app.expectStep(0);
});

test("a walkthrough plays through moves that change nothing", async ({ app }) => {
  await openExample(app, "ssa/own-frontier", {});
  const walk = await enterWalkthrough(app);
  await app.setSpeed(2);
  await app.button("Play").click();
  await expect(walk).toContainText("The stack");
  await app.button("Back to step 1").click();
  await expect(app.button("Play")).toBeVisible();
  await app.expectStep(1);
});

test("the switch compares minimal, semi-pruned and pruned SSA", async ({ app }) => {
  await openExample(app, "ssa/pruning", { step: { rule: "place-phis", place: "%t", index: 1 } });
  await app.button("Walk through it").click();
  await app.press("End");
  const walk = app.page.getByRole("region", { name: "Walkthrough" });
  await expect(walk.getByRole("cell")).toHaveText(["1", "3", "1", "2", "0", "1"]);
  await expect(walk).toContainText("Remove the slot");
  const phi = app.page.locator('[data-phi^="t."]');
  await expect(phi).toHaveCount(0);
  await app.button("Minimal").click();
  await expect(phi).toHaveCount(1);
  await expect(walk).toContainText("Remove the slot");
});

test("a phi shows two paths that bring different values", async ({ app }) => {
  await openExample(app, "ssa/undefined-on-one-path", {});
  await app.press("End");
  await app.phis.click();
  await app.button("Why is this phi here?").click();
  await expect(legend(app)).toContainText("Brings undef along %entry → %done");
  await expect(legend(app)).toContainText("Brings %square along %set → %done");
  await expect(app.page.locator(".annotations .tint-edge")).toHaveCount(2);
});

test("the tree is linked to the graph, and the choice survives steps and a link", async ({ app, page }) => {
  await openExample(app, "ssa/undefined-on-one-path", {});
  await explore(app);
  await node(app, "set").hover();
  await expect(page.locator(".lit-definition")).toHaveCount(1);
  await app.block("done").getByText("done:").hover();
  await expect(node(app, "done")).toHaveClass(/pointed/);
  await node(app, "set").click();
  await expect(tags(app)).toHaveText(["dominator", "chosen", "frontier"]);

  await app.button("Post-dominators").click();
  await app.press("ArrowRight");
  await app.expectStep(1);
  await expect(tags(app)).toHaveText(["chosen", "post-dominator"]);
  const link = await app.share();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(tags(app)).toHaveText(["chosen", "post-dominator"]);
  await app.expectStep(1);
});

test("loops, critical edges and live values are labelled", async ({ app }) => {
  await openExample(app, "ssa/irreducible", { overlay: { topic: "loops" } });
  await expect(tags(app)).toHaveText(["back edge", "irreducible loop 1 header", "irreducible loop 1"]);
  await app.button("Critical edges").click();
  await expect(tags(app)).toHaveText(Array(6).fill("critical"));
  await app.button("Liveness").click();
  await expect(tags(app).first()).toHaveText("in: %n, %start");
});

test("the tree of 400 blocks is legible, and scrolls to the chosen one", async ({ app }) => {
  const rung = (n) => `b${n}:\n br i1 %c, label %side${n}, label %b${n + 1}\nside${n}:\n br label %b${n + 1}\n`;
  const rungs = Array.from({ length: 200 }, (_, n) => rung(n)).join("");
  const source = `define void @f(i1 %c) {\n${rungs}b200:\n ret void\n}`;
  await app.open(fragmentOf({ source, pipeline: "", overlay: { topic: "dominators", block: "side150" } }));
  await expect(node(app, "side150")).toBeInViewport({ ratio: 1 });
  await expect(app.block("side150")).toBeInViewport();
  expect((await node(app, "side150").boundingBox()).height).toBeGreaterThan(22);
});

test("phi sources are drawn in the predecessors, at every step", async ({ app, page }) => {
  await openExample(app, "ssa/lost-copy", { pipeline: "out-of-ssa", overlay: { topic: "critical-edges" } });
  await page.getByRole("checkbox", { name: "Show phi sources" }).check();
  await expect(app.block("entry")).toContainText("phisrc %i <- 0");
  await expect(app.block("loop")).toContainText("phisrc %i <- %next");
  await app.press("ArrowRight");
  await expect(app.card).toHaveAttribute("data-rule", "split-critical-edge");
  await expect(app.block("loop")).not.toContainText("phisrc");
  await page.reload();
  await expect(app.blocks.filter({ hasText: "phisrc" })).toHaveCount(2);
  await app.press("End");
  await expect(app.blocks.filter({ hasText: "phisrc" })).toHaveCount(0);
});
