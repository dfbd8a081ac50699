// Orders pieces of code so that gzip packs them well.
// gzip writes a run of bytes that it has seen lately as a short reference, and forgets what lies 32 KB back.
// So the next piece is always the one with the most runs in common with the last few, for its size.

/** The length of the runs that are compared. Six bytes still fit in a number. */
const RUN = 6;
/** How many bytes count as seen lately. The rest of gzip's memory goes to the next piece itself. */
const WINDOW = 28_000;
/** A run that this many pieces have is an idiom of the compiler, and says little about their order. */
const COMMON = 30;
/** Added to each size, so that a tiny piece does not win with a run or two that match by chance. */
const HANDICAP = 400;

interface Piece {
  index: number;
  size: number;
  runs: Run[];
  /** How many of its runs are in the window. */
  seen: number;
}

interface Run {
  pieces: Piece[];
  /** How many of those are in the window. */
  inWindow: number;
}

/** The indices of `codes`, in the order in which to write them. */
export function orderBySimilarity(codes: Uint8Array[]): number[] {
  const waiting = new Set(piecesOf(codes));
  const order: number[] = [];
  const window: Piece[] = [];
  let windowSize = 0;

  const count = (piece: Piece, change: 1 | -1): void => {
    windowSize += change * piece.size;
    for (const run of piece.runs) {
      const wasSeen = run.inWindow > 0;
      run.inWindow += change;
      if (wasSeen !== run.inWindow > 0) for (const other of run.pieces) other.seen += change;
    }
  };

  for (let next = mostSeen(waiting); next; next = mostSeen(waiting)) {
    waiting.delete(next);
    order.push(next.index);
    window.push(next);
    count(next, 1);
    while (windowSize > WINDOW && window.length > 1) count(window.shift() as Piece, -1);
  }
  return order;
}

function mostSeen(pieces: Set<Piece>): Piece | undefined {
  let [best, bestShare] = [undefined as Piece | undefined, -1];
  for (const piece of pieces) {
    const share = piece.seen / (piece.size + HANDICAP);
    if (share > bestShare) [best, bestShare] = [piece, share];
  }
  return best;
}

function piecesOf(codes: Uint8Array[]): Piece[] {
  const runs = new Map<number, Run>();
  const pieces = codes.map((code, index) => {
    const piece: Piece = { index, size: code.length, runs: [], seen: 0 };
    for (const key of runsIn(code)) {
      const run = runs.get(key) ?? { pieces: [], inWindow: 0 };
      runs.set(key, run);
      run.pieces.push(piece);
    }
    return piece;
  });
  for (const run of runs.values()) {
    if (run.pieces.length > 1 && run.pieces.length < COMMON) for (const piece of run.pieces) piece.runs.push(run);
  }
  return pieces;
}

/** Each distinct run, as a number in base 256. */
function runsIn(code: Uint8Array): Set<number> {
  const keys = new Set<number>();
  let key = 0;
  code.forEach((byte, at) => {
    key = (key % 256 ** (RUN - 1)) * 256 + byte;
    if (at >= RUN - 1) keys.add(key);
  });
  return keys;
}
