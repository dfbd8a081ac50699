// The parts of the page that wrap JavaScript libraries and the browser. frontend/src/host.rs is their Rust side.

export { deleteDraft, listDrafts, loadDraft, saveDraft } from "./drafts";
export { Editor } from "./editor";
export * from "./files";

/**
 * Decodes as the command line does: UTF-8, or UTF-16 after a byte-order mark, which `File.text`
 * would not heed. Doing it in Rust would add 160 kB of tables to the download.
 */
export function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onloadend = (): void => {
      if (typeof reader.result === "string") resolve(reader.result);
      else reject(new Error("the file could not be read"));
    };
    reader.readAsText(file, "utf-8");
  });
}

/** A file of this site. */
export async function fetchText(path: string): Promise<string> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

let examples: Map<string, number[]> | undefined;

/** What prelower.ts made of `text`, if that is one of the C examples. */
export function loweredExample(text: string): Uint8Array | undefined {
  const json = (): string => document.getElementById("lowered-examples")?.textContent ?? "[]";
  const bytes = (examples ??= new Map(JSON.parse(json()) as [string, number[]][])).get(text);
  return bytes && Uint8Array.from(bytes);
}

const spawn = (module: string): Worker => new Worker("./worker.js", { name: module });

// Started at once, so that the core downloads beside the page instead of after it.
let early: Worker | undefined = spawn("engine");
early.addEventListener("error", () => (early = undefined));

/** `module` is the name of a file in frontend/src/bin. */
export function startWorker(module: string): Worker {
  if (module !== "engine" || !early) return spawn(module);
  const worker = early;
  early = undefined;
  return worker;
}
