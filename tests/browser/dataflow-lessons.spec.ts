// Dataflow exercises: ticking sets, the path that refutes one, and practice on a random graph.

import { expectAccessible } from "./axe";
import { expect, type Phiscope, test } from "./site";

const exercise = (app: Phiscope) => app.page.locator(".exercise");
const lesson = (app: Phiscope) => app.page.getByRole("region", { name: "Lesson" });
const fact = (app: Phiscope, set: string, name: string) =>
  exercise(app).getByRole("group", { name: set, exact: true }).getByRole("checkbox", { name, exact: true });

test("a wrong set gets the path that refutes it, and the corrected one is kept", async ({ app, page }) => {
  await page.addInitScript(() => (localStorage["phiscope.lesson.liveness"] ??= '{"page":8,"right":0,"of":3}'));
  await app.visit("#lesson=liveness");
  await fact(app, "in[if.then]", "i").check();
  await fact(app, "in[if.then]", "now").check();
  await app.button("Check my answer").click();
  await expect(exercise(app)).toHaveAttribute("data-mark", "wrong");
  await expect(exercise(app)).toContainText("n is missing from in[if.then]");
  await expect(exercise(app)).toContainText("if.then → if.end → for.inc → for.cond");
  const pathLabel = page.locator("svg text", { hasText: "A gen" });
  await expect(pathLabel).toBeVisible();
  await expectAccessible(page);

  await fact(app, "in[if.then]", "n").check();
  await expect(pathLabel).toHaveCount(0);
  await app.button("Check my answer").click();
  await expect(exercise(app)).toHaveAttribute("data-mark", "right");
  await page.reload();
  await expect(fact(app, "in[if.then]", "now")).toBeChecked();
  await expect(exercise(app)).toHaveAttribute("data-mark", "right");
});

test("practice on a random graph is new each time, and leaves the user's program alone", async ({ app, page }) => {
  await app.visit();
  await app.paste("int mine(int a) {\n  return a ? 7 : 0;\n}\n");
  await expect(app.picker).toHaveValue("mine");
  const title = lesson(app).locator(".eyebrow");
  let previous = "";
  for (let time = 0; time < 2; time++) {
    await app.button("Lessons").click();
    await app.button(/Practise on a random graph/).click();
    await expect(title).toHaveText(/Practice on random graph \d+/);
    await expect(title).not.toHaveText(previous);
    previous = (await title.textContent()) ?? "";
    await expect(app.block("B5")).toBeVisible();
    await app.button("Check my answer").click();
    await expect(exercise(app)).toContainText(/is missing from gen\[B\d\]/);
  }
  await page.goBack();
  await page.goBack();
  await expect(app.picker).toHaveValue("mine");
  await expect(lesson(app)).toHaveCount(0);
});
