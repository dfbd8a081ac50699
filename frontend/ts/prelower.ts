// Runs in Node once Trunk has built the site. It lowers the C examples with the site's own C module,
// and writes the results into the page, so that they open without that download.

interface Files {
  readdirSync(path: string): string[];
  readFileSync(path: string): Uint8Array;
  writeFileSync(path: string, text: string): void;
}

interface Module {
  initSync(options: { module: Uint8Array }): void;
  Core: new () => { answer(request: Uint8Array, text: string): Uint8Array };
}

declare const process: {
  env: { TRUNK_STAGING_DIR: string };
  getBuiltinModule(name: "fs"): Files;
  getBuiltinModule(name: "vm"): { runInThisContext(code: string): unknown };
};

const files = process.getBuiltinModule("fs");
const site = process.env.TRUNK_STAGING_DIR;
const read = (path: string): string => new TextDecoder().decode(files.readFileSync(path));

const c = process.getBuiltinModule("vm").runInThisContext(`${read(`${site}/c.js`)};wasm_bindgen`) as Module;
c.initSync({ module: files.readFileSync(`${site}/c_bg.wasm`) });

const lowered = files.readdirSync("examples/c").map((name) => {
  const text = read(`examples/c/${name}`);
  return [text, [...new c.Core().answer(new Uint8Array(), text)]];
});
const json = JSON.stringify(lowered).replaceAll("<", String.raw`\u003c`);
const script = `<script id="lowered-examples" type="application/json">${json}</script></head>`;
files.writeFileSync(`${site}/index.html`, read(`${site}/index.html`).split("</head>").join(script));

export {};
