// Makes the page's module and its script smaller than Trunk leaves them. Their behaviour stays the same.

import { childProcess, execPath, files, packages, read } from "./node";
import { orderBySimilarity } from "./similarity";
import { functionBodies, nameSection } from "./wasm";

const esbuild = packages("esbuild");

/** What wasm-opt prints when it shortens names. Most of the long ones end in a hash, which gzip cannot pack. */
interface Renamed {
  imports: [module: string, from: string, to: string][];
  exports: [from: string, to: string][];
}

/** wasm-opt gives the module of all imports this name, and does not print it. */
const IMPORTED_MODULE = "a";

export function shrinkPage(site: string): void {
  const [module, script] = [`${site}/page_bg.wasm`, `${site}/page.js`];
  nameByPlace(module);
  const passes = ["--reorder-functions-by-name", "--minify-imports-and-exports-and-modules", "--strip-producers"];
  const wasmOpt = [packages.resolve("binaryen/bin/wasm-opt"), module, ...passes, "--output", module];
  const renamed = JSON.parse(childProcess.execFileSync(execPath, wasmOpt, { encoding: "utf8" })) as Renamed;
  files.writeFileSync(script, esbuild.transformSync(rename(read(script), renamed), { minify: true, format: "esm", target: "es2022" }).code);
}

/** Names each function after the place that it should have. wasm-opt can then move it, and correct the calls. */
function nameByPlace(path: string): void {
  const module = files.readFileSync(path);
  const names: string[] = [];
  orderBySimilarity(functionBodies(module)).forEach((index, place) => (names[index] = `f${String(place).padStart(7, "0")}`));
  files.appendFileSync(path, nameSection(module, names));
}

/** Gives the script the module's new names. wasm-bindgen writes an import as `name: function`, and an export as `wasm.name`. */
function rename(script: string, { imports, exports }: Renamed): string {
  const names = new Map([...imports.map(([, from, to]) => [from, to] as const), ...exports]);
  const shorten = (name: string): string => {
    const short = names.get(name);
    if (short === undefined) throw new Error(`page.js uses ${name}, which page_bg.wasm neither imports nor exports`);
    return short;
  };
  const key = '"./page_bg.js":';
  const missing = [key, ...imports.map(([, from]) => `${from}: function`)].find((text) => !script.includes(text));
  if (missing !== undefined) throw new Error(`page.js no longer has ${missing}, so its imports cannot be renamed`);
  return script.replace(key, `${IMPORTED_MODULE}:`).replace(/\b__wb\w+(?=: function)|(?<=\bwasm\.)\w+/g, shorten);
}
