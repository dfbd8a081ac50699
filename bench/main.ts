// Prints the tables of docs/internals/performance.md. `cargo xtask bench` builds what this needs, and runs it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import os from "node:os";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "@playwright/test";

import { EXCESSES } from "./excesses";
import { type Timed, bestOf } from "./measure";
import type * as InPage from "./page";
import { type Cost, differing, namesLimit, refusing, running } from "./processes";
import { DATAFLOW_SHAPES, PASS_SHAPES, SHAPES } from "./shapes";

declare const inPage: typeof InPage;

const [release, work, programs, only] = process.argv.slice(2) as [string, string, string, string | undefined];
const phiscope = `${release}/phiscope`;
const [lua, sqlite] = [`${programs}/lua.ll`, `${programs}/sqlite.ll`];

const PASSES = "mem2reg,simplifycfg";
const WITH_THREADING = "mem2reg,jump-threading,simplifycfg";
const SCALAR_PASSES = ["sroa", "early-cse", "instcombine<no-verify-fixpoint>", "sccp", "gvn", "dce", "adce", "tailcallelim", "inline"];
const LOG_BYTES = 100_000_000;
const SIZES = [600, 6000] as const;

const rounded = (number: number): string => Number(number.toPrecision(number < 1 ? 2 : 3)).toLocaleString("en");
const time = ({ seconds }: Timed): string => (seconds < 1 ? `${rounded(seconds * 1000)} ms` : `${rounded(seconds)} s`);
const memory = ({ megabytes }: { megabytes: number }): string => `${rounded(megabytes)} MB`;

/** A ratio, marked if it misses its target. */
const judged = (ratio: number, isMet: boolean, unit = ""): string => `${rounded(ratio)}×${unit}${isMet ? "" : " **missed**"}`;
const atMost = (ratio: number, limit: number): [string, string] => [judged(ratio, ratio <= limit), `at most ${limit}×`];
const faster = (ratio: number, least: number): [string, string] => [judged(ratio, ratio >= least, " faster"), `${least}× faster`];

function row(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function table(...headings: string[]): void {
  console.log();
  row(...headings);
  console.log(`${"|---".repeat(headings.length)}|`);
}

async function commands(): Promise<void> {
  table("Work", "Phiscope", "Peer", "Ratio", "Target");
  const { llvm, opt, steps } = await bestOf({
    llvm: running("opt-22", "-S", `-passes=${PASSES}`, sqlite),
    opt: running(phiscope, "opt", sqlite, "-p", PASSES),
    steps: running(phiscope, "steps", sqlite, "-p", PASSES),
  });
  row("`opt` on SQLite", time(opt), `opt-22: ${time(llvm)}`, ...atMost(opt.seconds / llvm.seconds, 0.7));
  row("`steps` on SQLite", time(steps), `opt-22: ${time(llvm)}`, ...atMost(steps.seconds / llvm.seconds, 1.5));
  row("Its memory", memory(steps), `opt-22: ${memory(llvm)}`, ...atMost(steps.megabytes / llvm.megabytes, 2));

  const { printing, flow } = await bestOf({ printing: running("opt-22", "-S", sqlite), flow: running(phiscope, "flow", sqlite, "-a", "liveness") });
  row("`flow -a liveness` on SQLite, with no pass", time(flow), `opt-22 reading and printing: ${time(printing)}`, ...atMost(flow.seconds / printing.seconds, 1));

  const pair = [sqlite, `${work}/sqlite-O1.ll`] as const;
  execFileSync("opt-22", ["-S", "-O1", pair[0], "-o", pair[1]]);
  const { diff, llvmDiff } = await bestOf({ diff: running(phiscope, "diff", ...pair), llvmDiff: differing("llvm-diff-22", ...pair) });
  row("`diff` of SQLite before and after `-O1`", time(diff), `llvm-diff-22: ${time(llvmDiff)}`, ...atMost(diff.seconds / llvmDiff.seconds, 0.5));

  // `link` opens a log as the page does: it lists the functions, and traces one.
  const log = `${work}/lua.log`;
  execFileSync("sh", ["-c", `opt-22 -O2 -print-after-all -disable-output "$0" 2>&1 | head -c ${LOG_BYTES} > "$1"`, lua, log]);
  assert.equal(statSync(log).size, LOG_BYTES);
  const { opening } = await bestOf({ opening: running(phiscope, "link", log) });
  row("Opening 100 MB of Lua's `-O2` log", time(opening), "", opening.seconds <= 2 ? "" : "**missed**", "at most 2 s");

  const drawing = ["draw", lua, "-f", "luaV_execute"];
  execFileSync(phiscope, [...drawing, "-o", `${work}/lua.dot`]);
  const { draw, dot } = await bestOf({ draw: running(phiscope, ...drawing), dot: running("dot", "-Tsvg", `${work}/lua.dot`) });
  row("`draw` of luaV_execute", time(draw), `dot: ${time(dot)}`, ...faster(dot.seconds / draw.seconds, 20));
}

/** What a pass is given: clang's output for sroa, and its SSA form for the others. */
function inputOf(pass: string, file: string): string {
  if (pass === "sroa") return file;
  const prepared = `${work}/prepared-${basename(file)}`;
  const text = execFileSync("opt-22", ["-S", `-passes=${PASSES}`, file], { encoding: "utf8", maxBuffer: LOG_BYTES });
  writeFileSync(prepared, pass === "inline" ? text.replaceAll(" noinline ", " ") : text);
  return prepared;
}

/** Our steps, and LLVM's result. */
const both = (pass: string, file: string): Record<"steps" | "llvm", () => Cost> => ({
  steps: running(phiscope, "steps", file, "-p", pass),
  llvm: running("opt-22", "-S", `-passes=${pass}`, file),
});

async function passes(): Promise<void> {
  table("`steps` on SQLite", "Phiscope", "opt-22", "Ratio, at most 1×");
  for (const pass of SCALAR_PASSES) {
    const { steps, llvm } = await bestOf(both(pass, inputOf(pass, sqlite)));
    row(`\`${pass}\``, time(steps), time(llvm), atMost(steps.seconds / llvm.seconds, 1)[0]);
  }

  table("Ten times the size (opt-22 in brackets)", ...Object.keys(PASS_SHAPES));
  for (const pass of SCALAR_PASSES) {
    const cells = [];
    for (const write of Object.values(PASS_SHAPES)) {
      const costs = [];
      for (const size of SIZES) {
        writeFileSync(`${work}/${size}.ll`, write(size));
        costs.push(await bestOf(both(pass, inputOf(pass, `${work}/${size}.ll`))));
      }
      const [small, large] = costs as [Record<"steps" | "llvm", Cost>, Record<"steps" | "llvm", Cost>];
      const [ours, theirs] = [large.steps.seconds / small.steps.seconds, large.llvm.seconds / small.llvm.seconds];
      cells.push(`${judged(ours, ours <= 15 || theirs > 15)} (${rounded(theirs)}×)`);
    }
    row(`\`${pass}\``, ...cells);
  }
}

interface Counted extends Timed {
  made: number;
}

async function wasm(): Promise<void> {
  const subject = ["sqlite3VdbeExec", PASSES] as const;
  const natively = (job: InPage.Job) => (): Counted =>
    JSON.parse(execFileSync(`${release}/probe`, [sqlite, ...subject, job], { encoding: "utf8" })) as Counted;

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  try {
    const page = await browser.newPage();
    writeFileSync(`${work}/page.html`, '<meta charset="utf-8"><script src="probe.js"></script><script src="page.js"></script>');
    await page.goto(pathToFileURL(`${work}/page.html`).href);
    const address = `data:application/wasm;base64,${readFileSync(`${work}/probe_bg.wasm`, "base64")}`;
    await page.evaluate((given) => inPage.load(...given), [address, readFileSync(sqlite, "utf8"), ...subject] as const);

    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable");
    const threadTime = async (): Promise<number> =>
      (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN;
    const inBrowser = (job: InPage.Job) => async (): Promise<Counted> => {
      const start = await threadTime();
      const made = await page.evaluate((job) => inPage.jobs[job](), job);
      return { seconds: (await threadTime()) - start, made };
    };

    table(`Work in Chromium ${browser.version().replace(/\..*/, "")}`, "Phiscope", "Peer", "Ratio", "Target");
    for (const [job, title] of [
      ["trace", "Reading and tracing all of SQLite"],
      ["step", "Drawing ten steps of sqlite3VdbeExec"],
    ] as const) {
      const { ours, native } = await bestOf({ ours: inBrowser(job), native: natively(job) });
      assert.equal(ours.made, native.made, `${job} gives one result in wasm and another natively`);
      row(title, time(ours), `native: ${time(native)}`, ...atMost(ours.seconds / native.seconds, 2));
    }
    for (const name of ["elkjs", "dagre", "viz-js"] as const) {
      const { ours, peer } = await bestOf({ ours: inBrowser("layout"), peer: inBrowser(name) });
      assert.equal(peer.made, ours.made, `${name} did not place every block`);
      row("Layout of sqlite3VdbeExec", time(ours), `${name}: ${time(peer)}`, ...faster(peer.seconds / ours.seconds, 100));
    }
  } finally {
    await browser.close();
  }
}

async function scaling(): Promise<void> {
  for (const passes of [PASSES, WITH_THREADING]) {
    table(`\`${passes}\``, "Command", ...SIZES.map(rounded), "Time, at most 15×", "Memory, at most 12×");
    for (const [shape, write] of Object.entries(SHAPES)) {
      for (const size of SIZES) writeFileSync(`${work}/${size}.ll`, write(size));
      for (const command of ["opt", "steps", "draw", ...(passes === PASSES ? ["diff"] : [])]) {
        const words = (size: number): string[] => {
          const [file, after] = [`${work}/${size}.ll`, `${work}/${size}-after.ll`];
          if (command !== "diff") return [phiscope, command, file, "-p", passes];
          execFileSync("opt-22", ["-S", `-passes=${passes}`, file, "-o", after]);
          return [phiscope, command, file, after];
        };
        const on = (size: number): (() => Cost) => running(...words(size));
        if (namesLimit(...words(SIZES[1]))) {
          row(shape, `\`${command}\``, time(on(SIZES[0])()), "past a limit", "**missed**", "**missed**");
          continue;
        }
        const { small, large } = await bestOf({ small: on(SIZES[0]), large: on(SIZES[1]) });
        const [slower] = atMost(large.seconds / small.seconds, 15);
        const [larger] = atMost(large.megabytes / small.megabytes, 12);
        row(shape, `\`${command}\``, time(small), time(large), slower, larger);
      }
    }
  }
}

async function dataflow(): Promise<void> {
  table("`flow -a liveness`", ...SIZES.map(rounded), "Time, at most 15×", "Memory, at most 12×");
  for (const [shape, write] of Object.entries(DATAFLOW_SHAPES)) {
    const on = (size: number): (() => Cost) => {
      writeFileSync(`${work}/${size}.ll`, write(size));
      return running(phiscope, "flow", `${work}/${size}.ll`, "-a", "liveness");
    };
    const { small, large } = await bestOf({ small: on(SIZES[0]), large: on(SIZES[1]) });
    row(shape, time(small), time(large), atMost(large.seconds / small.seconds, 15)[0], atMost(large.megabytes / small.megabytes, 12)[0]);
  }
}

async function refusals(): Promise<void> {
  table("Limit", "Input", "Refused after", "Memory");
  for (const { limit, extension, command = ["opt"], text } of EXCESSES) {
    const file = `${work}/excess.${extension}`;
    writeFileSync(file, text());
    const { cost } = await bestOf({ cost: refusing(phiscope, ...command, file) });
    row(limit, memory({ megabytes: statSync(file).size / 1e6 }), time(cost), memory(cost));
    rmSync(file);
  }
}

const load = (): string => rounded(os.loadavg()[0] ?? 0);

console.log(`${os.cpus().length} cores of ${os.cpus()[0]?.model ?? "an unknown processor"}, with a load of ${load()}.`);
for (const [name, part] of Object.entries({ commands, passes, wasm, scaling, dataflow, refusals })) {
  if (only === undefined || only === name) await part();
}
console.log(`\nThe load at the end was ${load()}.`);
