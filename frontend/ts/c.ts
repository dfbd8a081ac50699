// Colours C. A comment can span lines, so the text is scanned from its start.

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const words = (list: string): string => String.raw`(?:${list.replaceAll(" ", "|")})\b`;

/** Earlier patterns win. Each key is the end of a class name in source.css, but a plain name has none. */
const TOKENS = {
  comment: String.raw`//.*|/\*[^]*?(?:\*/|$(?![^]))`,
  metadata: String.raw`#[ \t]*\w+`,
  literal: String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\.?\d[\w.]*|${words("true false NULL")}`,
  word: words("break case continue default do else for goto if return sizeof switch while"),
  type: words(
    "_Bool auto bool char const double enum extern float inline int long register restrict short signed static " +
      String.raw`struct typedef union unsigned void volatile \w+_t`,
  ),
  name: String.raw`\w+`,
};

const { name, ...coloured } = TOKENS;
const marks = Object.keys(coloured).map((kind) => Decoration.mark({ class: `ll-${kind}` }));
const pattern = new RegExp([...Object.values(coloured).map((it) => `(${it})`), name].join("|"), "g");

/** A comment that starts further than this above the view is missed, so that scrolling stays quick. */
const LOOK_BACK = 100_000;

function colour({ state: { doc }, viewport }: EditorView): DecorationSet {
  const start = doc.lineAt(Math.max(0, viewport.from - LOOK_BACK)).from;
  const builder = new RangeSetBuilder<Decoration>();
  for (const match of doc.sliceString(start, viewport.to).matchAll(pattern)) {
    const [from, to] = [start + match.index, start + match.index + match[0].length];
    const mark = to > viewport.from && marks.find((_, kind) => match[kind + 1] !== undefined);
    if (mark) builder.add(from, to, mark);
  }
  return builder.finish();
}

export const cColours = ViewPlugin.define(
  (view: EditorView) => ({
    decorations: colour(view),
    update(update: ViewUpdate): void {
      if (update.docChanged || update.viewportChanged) this.decorations = colour(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
