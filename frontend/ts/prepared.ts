// What was worked out when the site was built. build/finish.ts writes it at the top of this script.

type Bytes = number[];

export interface Prepared {
  /** The text of each C example, and the C module's answer to it. */
  lowered: [string, Bytes][];
  /** The engine's answers about the example that a first visit opens. */
  first: { text: string; query: Bytes; opened: Bytes; frames: Bytes[] };
  /** Not under `cargo xtask serve`, where a release lasts until the next edit. */
  worksOffline: boolean;
}

declare const prepared: Prepared;

export const { worksOffline } = prepared;

export function loweredExample(text: string): Uint8Array | undefined {
  const bytes = prepared.lowered.find(([example]) => example === text)?.[1];
  return bytes && Uint8Array.from(bytes);
}

/** The engine's answer to `query` about `text`, or with `step` that step's frame, if it was recorded. */
export function recordedAnswer(text: string, query: Uint8Array, step: number | undefined): Uint8Array | undefined {
  const { first } = prepared;
  if (text !== first.text || query.join() !== first.query.join()) return undefined;
  const bytes = step === undefined ? first.opened : first.frames[step];
  return bytes && Uint8Array.from(bytes);
}
