// Runs axe-core's default rules on whatever is on show.

import { type Frame, type Page, expect } from "@playwright/test";
import axe from "axe-core";

/** Fails if axe-core finds a violation in the page or the frame, in either theme. */
export async function expectAccessible(view: Page | Frame) {
  if (!(await view.evaluate(() => "axe" in window))) await view.evaluate(axe.source);
  // What is on its way, or fading in, would be judged by a colour that it does not keep.
  await expect(view.locator("[data-moving], [aria-busy=true]").filter({ visible: true })).toHaveCount(0);
  const violations = await view.evaluate(async () => {
    const { dataset } = document.documentElement;
    const [own, found] = [dataset.theme, []];
    for (const theme of ["light", "dark"]) {
      dataset.theme = theme;
      for (const animation of document.getAnimations()) {
        if (animation.effect.getComputedTiming().endTime !== Infinity) animation.finish();
      }
      const { violations } = await globalThis.axe.run({ resultTypes: ["violations"] });
      for (const { id, nodes } of violations) {
        found.push(...nodes.map((node) => `${theme}, ${id}: ${node.target} ${node.failureSummary}`));
      }
    }
    dataset.theme = own;
    return found;
  });
  expect(violations).toEqual([]);
}
