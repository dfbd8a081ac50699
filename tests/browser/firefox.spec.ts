// The main walk in Firefox. Playwright drives only its own build of that, so Puppeteer does it here.

import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";

import { DIST, startHost } from "./host";
import { fixture } from "./site";

/** Firefox's own background requests get no further than our host, which is given as their proxy. */
function keptAtHome(port: number) {
  return {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "dom.push.connection.enabled": false,
  };
}

test("in Firefox, a visitor steps, types C, sees a verdict, opens a link and goes offline", async () => {
  test.slow();
  const host = await startHost({ "/course/": DIST });
  const site = `${host.origin}/course/`;
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    extraPrefsFirefox: keptAtHome(host.port),
    defaultViewport: { width: 1440, height: 900 },
    timeout: 120_000,
  });
  try {
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    const all = (selector: string, attribute?: string) =>
      page.$$eval(selector, (found, name) => found.map((it) => (name ? it.getAttribute(name) : it.textContent)), attribute);
    const see = (selector: string, attribute?: string) => expect.poll(() => all(selector, attribute), { timeout: 60_000 });
    const seeStep = (step: number) => see("[data-step]", "data-step").toEqual([String(step)]);

    await page.goto(site);
    await see("[data-block]").toHaveLength(3);
    const first = Number(await all("[data-step]", "data-step"));
    const last = Number(await all("input[aria-label=Step]", "max"));
    expect(last).toBeGreaterThan(first);
    for (let step = first + 1; step <= last; step++) {
      await page.keyboard.press("ArrowRight");
      await seeStep(step);
    }
    await see("[data-block]").toEqual([expect.stringContaining("select")]);
    for (let step = last - 1; step >= first; step--) {
      await page.click("[aria-label='Previous step']");
      await seeStep(step);
    }
    await see("[data-block]").toHaveLength(3);

    await page.locator(".cm-content").click();
    const modifier = process.platform === "darwin" ? "Meta" : "Control";
    await page.keyboard.down(modifier);
    await page.keyboard.press("a");
    await page.keyboard.up(modifier);
    const source = "int sum(int n) { int s = 0; while (n > 0) s += n--; return s; }";
    await page.keyboard.type(source);
    await see(".cm-content").toEqual([source]);
    await see("[data-block]").toContainEqual(expect.stringContaining("ret i32"));
    await see("[data-block]", "data-block").toContain("while.body");
    await see("[role=alert], .notice").toEqual([]);
    await page.keyboard.press("Escape");
    await page.keyboard.press("End");
    await see("[data-phi]").toHaveLength(2);
    await see("[data-step] [data-verdict]", "data-verdict").toEqual(["proved"]);
    await page.screenshot({ path: test.info().outputPath("firefox.png") });

    const link = site + (await fixture("links/v1.txt")).trim();
    await page.goto(link);
    await see("[data-step]", "data-rule").toEqual(["two-entry-phi-to-select"]);

    await page.waitForFunction(() => navigator.serviceWorker.controller, { timeout: 60_000 });
    host.stop();
    await page.goto(`${site}index.html`);
    await see(".cm-content").toEqual([source]);
    await see("[data-block]", "data-block").toContain("while.body");
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
    host.stop();
  }
});
