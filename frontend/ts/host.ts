// The parts of the page that wrap JavaScript libraries. frontend/src/host.rs is their Rust side.

export { deleteDraft, listDrafts, loadDraft, saveDraft } from "./drafts";
export { Editor } from "./editor";

const WORKER = "./worker.js";

// Started at once, so that the core downloads beside the page instead of after it.
let early: Worker | undefined = new Worker(WORKER);
early.addEventListener("error", () => (early = undefined));

export function startWorker(): Worker {
  const worker = early ?? new Worker(WORKER);
  early = undefined;
  return worker;
}
