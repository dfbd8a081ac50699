// The half of the benchmark that runs in the browser, beside probe.rs as wasm.

import { graphlib, layout } from "@dagrejs/dagre";
import { instance } from "@viz-js/viz";
import ELK from "elkjs/lib/elk.bundled.js";

interface Probe {
  graph(): string;
  layout(): number;
  trace(): number;
  step(): number;
}

declare const wasm_bindgen: {
  (options: { module_or_path: string }): Promise<unknown>;
  Probe: new (text: string, name: string, passes: string) => Probe;
};

interface Graph {
  nodes: [width: number, height: number][];
  edges: [from: number, to: number][];
}

/** Each lays the graph out in layers, with its default effort, and counts the nodes it placed. */
const PEERS = {
  elkjs: ({ nodes, edges }: Graph) => {
    const elk = new ELK();
    return async () => {
      const { children = [] } = await elk.layout({
        id: "root",
        layoutOptions: { "elk.algorithm": "layered", "elk.direction": "DOWN" },
        children: nodes.map(([width, height], id) => ({ id: `n${id}`, width, height })),
        edges: edges.map(([from, to], id) => ({ id: `e${id}`, sources: [`n${from}`], targets: [`n${to}`] })),
      });
      return children.filter((node) => "x" in node).length;
    };
  },
  dagre:
    ({ nodes, edges }: Graph) =>
    () => {
      const graph = new graphlib.Graph().setGraph({});
      nodes.forEach(([width, height], id) => graph.setNode(`n${id}`, { width, height }));
      edges.forEach(([from, to]) => graph.setEdge(`n${from}`, `n${to}`, {}));
      layout(graph);
      return graph.nodes().filter((id) => "x" in graph.node(id)).length;
    },
  "viz-js": async ({ nodes, edges }: Graph) => {
    const viz = await instance();
    const boxes = nodes.map(([width, height], id) => `${id} [width=${width / 72} height=${height / 72}]`);
    const arrows = edges.map(([from, to]) => `${from} -> ${to}`);
    const dot = ['digraph { node [shape=box fixedsize=true label=""]', ...boxes, ...arrows, "}"].join("\n");
    return () => viz.renderString(dot, { format: "plain" }).match(/^node /gm)?.length ?? 0;
  },
};

export type Job = keyof typeof PEERS | "layout" | "trace" | "step";

/** Each gives a count of what it made. */
export let jobs: Record<Job, () => number | Promise<number>>;

export async function load(wasmAddress: string, text: string, name: string, passes: string): Promise<void> {
  await wasm_bindgen({ module_or_path: wasmAddress });
  const probe = new wasm_bindgen.Probe(text, name, passes);
  const graph = JSON.parse(probe.graph()) as Graph;
  jobs = {
    layout: () => probe.layout(),
    trace: () => probe.trace(),
    step: () => probe.step(),
    elkjs: PEERS.elkjs(graph),
    dagre: PEERS.dagre(graph),
    "viz-js": await PEERS["viz-js"](graph),
  };
}
