// The graph itself: pointing, the camera, reduced motion and large functions.

import type { Locator } from "@playwright/test";

import { expect, test } from "./site";

const scaleOf = (block: Locator) => block.evaluate((node: SVGGElement) => node.getScreenCTM().a);

function chainOfIfs(count: number) {
  const link = (n: number) =>
    `b${n}:\n  %p${n} = call i1 @use()\n  br i1 %p${n}, label %t${n}, label %b${n + 1}\nt${n}:\n  call i1 @use()\n  br label %b${n + 1}\n`;
  const links = Array.from({ length: count }, (_, n) => link(n)).join("");
  return `declare i1 @use()\ndefine void @chain() {\n${links}b${count}:\n  br label %last\nlast:\n  ret void\n}\n`;
}

test("pointing at a phi lights its edges, what feeds it and its uses", async ({ app, page }) => {
  await app.open();
  await app.press("ArrowRight");
  await app.expectStep(1);
  await expect(page.locator("[data-moving]")).toHaveCount(0);
  await app.phis.hover();
  await expect(page.locator(".lit-edge")).toHaveCount(2);
  await expect(page.locator(".lit-feed")).toHaveCount(2);
  await expect(page.locator(".lit-use").first()).toBeVisible();
  await page.mouse.move(0, 0);
  await expect(page.locator(".lit")).toHaveCount(0);
});

test("dragging, the wheel, the buttons and the keys move the camera", async ({ app, page }) => {
  await app.open();
  const entry = app.block("entry");
  const [start, scale] = [await entry.boundingBox(), await scaleOf(entry)];
  await page.mouse.move(start.x + 20, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 60, start.y + 40, { steps: 4 });
  await page.mouse.up();
  await expect.poll(async () => (await entry.boundingBox()).x).toBeCloseTo(start.x + 40, 0);

  await page.mouse.wheel(0, -100);
  await expect.poll(() => scaleOf(entry)).toBeGreaterThan(scale * 1.1);
  await app.button("Fit the whole graph").click();
  await expect.poll(() => scaleOf(entry)).toBeCloseTo(scale, 2);
  await app.press("-");
  await expect.poll(() => scaleOf(entry)).toBeCloseTo(scale / 1.25, 2);

  await app.press("End");
  await expect(app.blocks).toHaveCount(1);
  expect(await scaleOf(entry)).toBeCloseTo(scale / 1.25, 2);
});

test("two fingers zoom", async ({ app, page, context }) => {
  await app.open();
  const entry = app.block("entry");
  const [{ x, y }, scale] = [await entry.boundingBox(), await scaleOf(entry)];
  const screen = await context.newCDPSession(page);
  for (const [type, gap] of [["touchStart", 100], ["touchMove", 150], ["touchMove", 200]] as const) {
    const touchPoints = [{ x, y, id: 0 }, { x: x + gap, y, id: 1 }];
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await expect.poll(() => scaleOf(entry)).toBeCloseTo(scale * 2, 1);
});

test("with reduced motion a block is only ever in one of its two places", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.open();
  await app.block("join").evaluate((join) => {
    const note = () => globalThis.places.add(join.getAttribute("transform"));
    globalThis.places = new Set();
    note();
    new MutationObserver(note).observe(join, { attributes: true });
  });
  await app.press("ArrowRight");
  await app.expectStep(1);
  await expect(page.locator("[data-moving]")).toHaveCount(0);
  expect(await page.evaluate(() => globalThis.places.size)).toBe(2);
});

test("in a large function only what is near is drawn, and the camera finds the step", async ({ app }) => {
  await app.open();
  await app.paste(chainOfIfs(600));
  await expect(app.block("b0")).toBeInViewport();
  expect(await app.blocks.count()).toBeLessThan(60);
  await app.button("Next step").click();
  await expect(app.block("b599")).toBeInViewport();
  await expect(app.block("b0")).toHaveCount(0);
  expect(await scaleOf(app.block("b599"))).toBeGreaterThan(0.6);
});
