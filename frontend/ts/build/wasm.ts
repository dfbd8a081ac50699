// The little of WebAssembly's binary format that shrink.ts needs.
// A module is a header and then sections, each of which is an id, a size and that many bytes.

const HEADER_SIZE = 8;
const CUSTOM_SECTION = 0;
const CODE_SECTION = 10;
/** A part of the custom section that is called "name". */
const FUNCTION_NAMES = 1;

class Reader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** In LEB128: seven bits to a byte, lowest first. The eighth says that more follow. */
  number(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new Error("the wasm module ends too soon");
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * this.number();
  }

  sized(): Uint8Array {
    const size = this.number();
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }
}

const number = (value: number): number[] => (value < 0x80 ? [value] : [0x80 + (value % 0x80), ...number(value >> 7)]);
const sized = (bytes: number[]): number[] => [...number(bytes.length), ...bytes];
const text = (value: string): number[] => sized([...new TextEncoder().encode(value)]);

/** The code of each function that the module defines. */
export function functionBodies(module: Uint8Array): Uint8Array[] {
  const sections = new Reader(module.subarray(HEADER_SIZE));
  while (sections.number() !== CODE_SECTION) sections.sized();
  const code = new Reader(sections.sized());
  return Array.from({ length: code.number() }, () => code.sized());
}

/** A section to append to `module`, with one name for each of its `functionBodies`. */
export function nameSection(module: Uint8Array, names: string[]): Uint8Array {
  // Imported functions have the first indices.
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(Uint8Array.from(module)));
  const first = imports.filter(({ kind }) => kind === "function").length;
  const entries = names.flatMap((name, index) => [...number(first + index), ...text(name)]);
  const contents = [...text("name"), FUNCTION_NAMES, ...sized([...number(names.length), ...entries])];
  return Uint8Array.from([CUSTOM_SECTION, ...sized(contents)]);
}
