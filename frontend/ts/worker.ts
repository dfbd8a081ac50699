// A worker: loads the module in frontend/src/bin that it is named after, and hands it each request in turn.

interface Core {
  answer(request: Uint8Array, text: string | undefined): Uint8Array | undefined;
}

declare function importScripts(url: string): void;
declare const wasm_bindgen: {
  (options: { module_or_path: string }): Promise<unknown>;
  Core: new () => Core;
};

importScripts(`./${self.name}.js`);
const loading = wasm_bindgen({ module_or_path: `./${self.name}_bg.wasm` }).then(() => {
  postMessage("loaded");
  return new wasm_bindgen.Core();
});
// The page hears of an uncaught error, but not of a rejected promise.
loading.catch(reportError);

onmessage = ({ data: [request, text] }: MessageEvent<[Uint8Array, string | undefined]>): void => {
  loading
    .then((core) => {
      postMessage(core.answer(request, text));
    })
    .catch(reportError);
};

export {};
