import { defineConfig } from "@playwright/test";

import browserTests from "../browser/playwright.config";

export default defineConfig(browserTests, {
  outputDir: "../../target/smoothness",
  testMatch: "measure.ts",
  timeout: 1_200_000,
  expect: { timeout: 180_000 },
});
