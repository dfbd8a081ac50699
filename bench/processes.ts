// Measures whole programs, from their start to their exit.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import type { Timed } from "./measure";

export interface Cost extends Timed {
  /** Peak resident memory. */
  megabytes: number;
}

interface Report {
  results: [{ user: number; system: number }];
}

const [TIMES, MEMORY] = ["target/bench/times.json", "target/bench/memory.txt"];

/** A job that runs a command once. GNU time knows its memory, but only hyperfine's clock is fine enough. */
export function running(...command: string[]): () => Cost {
  const quoted = command.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(" ");
  const hyperfine = ["hyperfine", "--shell=none", "--runs=1", "--style=none", `--export-json=${TIMES}`, quoted];
  return () => {
    execFileSync("time", ["--format=%M", `--output=${MEMORY}`, ...hyperfine]);
    const [{ user, system }] = (JSON.parse(readFileSync(TIMES, "utf8")) as Report).results;
    return { seconds: user + system, megabytes: (Number(readFileSync(MEMORY, "utf8")) * 1024) / 1e6 };
  };
}
