// Themes, the list of keys, pointing at names, and a phone.

import { expect, test } from "./site";

test("the theme follows the system until one is chosen", async ({ app, page }) => {
  const html = page.locator("html");
  await page.emulateMedia({ colorScheme: "dark" });
  await app.open();
  await expect(html).toHaveAttribute("data-theme", "dark");
  await app.button("Use the light theme").click();
  await page.reload();
  await expect(app.button("Use the dark theme")).toBeVisible();
  await expect(html).toHaveAttribute("data-theme", "light");
});

test("? lists the keys, and S folds the source away", async ({ app, page }) => {
  await app.open();
  await app.press("?");
  await expect(page.getByRole("dialog")).toContainText("Play or pause");
  await app.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await app.press("s");
  await expect(app.editor).toBeHidden();
});

test("arrow keys in the editor move the cursor, not the step", async ({ app, page }) => {
  await app.open();
  await app.editor.press("ControlOrMeta+Home");
  await app.press("ArrowRight", "ArrowRight");
  await page.keyboard.type("s? ");
  await expect(app.editor).toContainText("; s? An if");
  await app.expectStep(0);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });

  test("the graph, the card and the controls all fit", async ({ app, page }) => {
    await app.open();
    for (const part of [app.block("entry"), app.block("join"), app.button("Share"), app.button("Next step")]) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
    await app.button("Next step").tap();
    await app.expectStep(1);
    await expect(app.card.getByRole("heading")).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await app.button("Source").tap();
    await expect(app.editor).toBeVisible();
  });
});
