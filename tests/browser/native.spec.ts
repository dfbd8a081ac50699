// The page's core is built for 32 bits, where even an i64 takes two words. It must do as the native one does.

import { execFileSync } from "node:child_process";

import { expect, test } from "./site";

const FUNCTIONS = 50;
const PASSES = "mem2reg,instsimplify,jump-threading,simplifycfg<switch-range-to-icmp;switch-to-lookup>,codegenprepare";

const cargo = (args: string[], input?: string) =>
  execFileSync("cargo", ["run", "--locked", "--quiet", ...args], { input, encoding: "utf8", maxBuffer: 2 ** 26 });

/** Each number's low word falls as its high word rises, so a comparison by the wrong one shows. */
function widened(module: string) {
  const wide = (number: string) => String((BigInt(number) << 32n) + 1000n - BigInt(number));
  return module.replaceAll("i32", "i64").replace(/(?<= )-?\d+\b/g, wide);
}

test("random functions take as many steps in the page as on the command line", async ({ app, page }) => {
  test.setTimeout(600_000);
  const text = widened(cargo(["--package", "phiscope-trace", "--example", "random_ir", "--", "1", String(FUNCTIONS)]));
  const steps = cargo(["--package", "phiscope", "--", "steps", "-", "-p", PASSES], text).split("\n");

  await app.open();
  await app.paste(text);
  await app.pipeline.fill(PASSES);
  await app.press("Enter");
  await expect(app.picker).toHaveValue("f1");
  await app.picker.click();
  const options = page.getByRole("listbox").getByRole("option");
  await expect(options).toHaveCount(FUNCTIONS);
  for (const option of await options.all()) {
    const name = await option.locator("code").innerText();
    const count = steps.filter((line) => line.startsWith(`@${name} `)).length;
    await expect(option.locator("small").last(), name).toHaveText(new RegExp(`^${count} steps?$`));
  }
});
