// Makes a built site a release: all but index.html moves into a folder that is named after its contents.
// An address then means the same bytes for ever, so no cache can mix two releases.

import type { Release } from "../service-worker";
import { crypto, files, read } from "./node";

const PAGE = "index.html";

export function makeRelease(site: string, profile: string, serviceWorker: string): void {
  const paths = files
    .readdirSync(site, { recursive: true })
    .filter((path) => files.statSync(`${site}/${path}`).isFile())
    .map((path) => path.replaceAll("\\", "/"))
    .sort();
  const hashes = paths.map((path) => [path, crypto.hash("sha256", files.readFileSync(`${site}/${path}`))]);
  const folder = `${profile}-${crypto.hash("sha256", JSON.stringify(hashes)).slice(0, 12)}`;

  const names = files.readdirSync(site).filter((name) => name !== PAGE);
  files.mkdirSync(`${site}/${folder}`);
  for (const name of names) files.renameSync(`${site}/${name}`, `${site}/${folder}/${name}`);

  // Trunk starts every address with Trunk.toml's `public_url`.
  const page = read(`${site}/${PAGE}`).replace(/(?<=["'])\.\//g, `./${folder}/`);
  files.writeFileSync(`${site}/${PAGE}`, page);

  const release: Release = { folder, paths: paths.filter((path) => path !== PAGE), page };
  files.writeFileSync(`${site}/service-worker.js`, `const release = ${JSON.stringify(release)};\n${serviceWorker}`);
}
