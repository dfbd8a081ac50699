// Colours LLVM IR. No token spans lines, so only the lines in view are ever looked at.

import { Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const NAME = String.raw`(?:"[^"]*"|[-\w$.]+)`;

/** Earlier patterns win. Each key is the end of a class name in source.css. */
const TOKENS = {
  comment: ";.*",
  label: `^\\s*${NAME}:`,
  local: `%${NAME}`,
  global: `@${NAME}`,
  metadata: `[!#]${NAME}`,
  literal: String.raw`c?"[^"]*"|-?\d[\w.+]*|(?:true|false|null|undef|poison|zeroinitializer)\b`,
  type: String.raw`(?:i\d+|ptr|void|half|float|double|label)\b`,
  word: String.raw`[a-zA-Z_]\w*`,
};

const marks = Object.keys(TOKENS).map((kind) => Decoration.mark({ class: `ll-${kind}` }));

const decorator = new MatchDecorator({
  regexp: new RegExp(
    Object.values(TOKENS)
      .map((pattern) => `(${pattern})`)
      .join("|"),
    "g",
  ),
  decoration: (match) => marks.find((_, kind) => match[kind + 1] !== undefined) ?? null,
});

export const llvmColours = ViewPlugin.define(
  (view: EditorView) => ({
    decorations: decorator.createDeco(view),
    update(update: ViewUpdate): void {
      this.decorations = decorator.updateDeco(update, this.decorations);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
