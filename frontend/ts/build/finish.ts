// Runs in Node once Trunk has built the site.

import type { Prepared } from "../prepared";
import { env, files, read } from "./node";
import { prepare } from "./prepare";
import { makeRelease } from "./release";
import { shrinkPage } from "./shrink";

const site = env.TRUNK_STAGING_DIR;

const prepared: Prepared = { ...prepare(site), worksOffline: env.PHISCOPE_SERVING === undefined };
files.writeFileSync(`${site}/host.js`, `const prepared = ${JSON.stringify(prepared)};\n${read(`${site}/host.js`)}`);

if (env.TRUNK_PROFILE === "release") shrinkPage(site);

makeRelease(site, env.TRUNK_PROFILE, read("target/bundle/service-worker.js"));
