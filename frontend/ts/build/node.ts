// The little of Node that the build uses. The rest of frontend/ts is typed for a browser.

interface Files {
  appendFileSync(path: string, bytes: Uint8Array): void;
  mkdirSync(path: string): void;
  readdirSync(path: string, options?: { recursive: true }): string[];
  readFileSync(path: string): Uint8Array;
  readFileSync(path: string, encoding: "utf8"): string;
  renameSync(from: string, to: string): void;
  statSync(path: string): { isFile(): boolean };
  writeFileSync(path: string, text: string): void;
}

/** Loads npm packages when the build runs. Those that start programs of their own cannot be bundled. */
interface Packages {
  (name: "esbuild"): typeof import("esbuild");
  resolve(path: string): string;
}

declare const process: {
  argv: string[];
  execPath: string;
  env: { TRUNK_STAGING_DIR: string; TRUNK_PROFILE: "debug" | "release"; PHISCOPE_SERVING?: string };
  cwd(): string;
  getBuiltinModule(name: "child_process"): { execFileSync(program: string, args: string[], options: { encoding: "utf8" }): string };
  getBuiltinModule(name: "crypto"): { hash(algorithm: string, data: string | Uint8Array): string };
  getBuiltinModule(name: "fs"): Files;
  getBuiltinModule(name: "module"): { createRequire(from: string): Packages };
  getBuiltinModule(name: "vm"): { runInThisContext(code: string): unknown };
};

export const { argv, env, execPath } = process;
export const childProcess = process.getBuiltinModule("child_process");
export const crypto = process.getBuiltinModule("crypto");
export const files = process.getBuiltinModule("fs");
export const packages = process.getBuiltinModule("module").createRequire(`${process.cwd()}/package.json`);
export const vm = process.getBuiltinModule("vm");

export const read = (path: string): string => files.readFileSync(path, "utf8");
