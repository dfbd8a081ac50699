// The archive that `cargo xtask package` writes.

import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import extract from "extract-zip";

import { DIST, startHost } from "./host";
import { expect, Phiscope, test } from "./site";

test("the unpacked archive runs on a host that has the wrong media type for wasm", async ({ page }) => {
  const dir = await mkdtemp(join(tmpdir(), "phiscope-"));
  await extract(join(DIST, "../target/phiscope-site.zip"), { dir });
  const site = join(dir, "phiscope");
  const host = await startHost({ "/~someone/cs%20420/": site }, { ".wasm": "text/plain" });
  try {
    const licences = ["LICENSE-APACHE", "LICENSE-FONT", "LICENSE-MIT"];
    const list = (folder: string) => readdir(folder, { recursive: true });
    expect((await list(site)).sort()).toEqual([...licences, ...(await list(DIST))].sort());

    const app = new Phiscope(page, `${host.origin}/~someone/cs%20420/`);
    await app.visit("index.html");
    await app.paste("int twice(int n) { return n + n; }");
    await expect(app.picker).toHaveValue("twice");
    await app.press("Escape", "End");
    await expect(app.card.locator("[data-verdict]")).toHaveAttribute("data-verdict", "proved");
  } finally {
    host.stop();
    await rm(dir, { recursive: true });
  }
});
