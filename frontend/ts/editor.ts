// The source editor: CodeMirror, behind the few calls that the page needs.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorState, type Extension, type Line, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";

import { llvmColours } from "./llvm";

const setUnderline = StateEffect.define<DecorationSet>();

const underline = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, change) =>
    change.effects.find((effect) => effect.is(setUnderline))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Lines count from 1. Columns count from 0, in UTF-16 units. */
export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private text = "";

  /**
   * `onRunOut` is called when → is pressed at the very end of the text. That is where a paste
   * leaves the cursor, so "paste, then press →" steps without a click in between.
   */
  constructor(parent: HTMLElement, onEdit: (text: string) => void, onRunOut: () => void) {
    const leave = (view: EditorView): boolean => {
      view.contentDOM.blur();
      return true;
    };
    const runOut = (view: EditorView): boolean => {
      if (view.state.selection.main.from < view.state.doc.length) return false;
      onRunOut();
      return leave(view);
    };
    this.extensions = [
      lineNumbers(),
      history(),
      llvmColours,
      underline,
      placeholder("Paste LLVM IR here, such as the output of\nclang -O0 -S -emit-llvm file.c -o -"),
      keymap.of([{ key: "Escape", run: leave }, { key: "ArrowRight", run: runOut }]),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "LLVM IR source", tabindex: "0" }),
      // The page opens a dropped file; CodeMirror would insert it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.text = update.state.doc.toString();
        onEdit(this.text);
      }),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  /** Starts afresh with `text`, unless it is what was just typed. */
  show(text: string): void {
    if (text === this.text) return;
    this.text = text;
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  underline(lineNumber: number, start: number, end: number): void {
    const line = this.line(lineNumber);
    const to = Math.min(line.from + Math.max(end, start + 1), line.to);
    // What is missing at the end of a line is marked on its last character.
    const from = Math.max(line.from, Math.min(line.from + start, to - 1));
    const marks = [Decoration.line({ class: "error-line" }).range(line.from)];
    if (from < to) marks.push(Decoration.mark({ class: "error-mark" }).range(from, to));
    this.view.dispatch({ effects: setUnderline.of(Decoration.set(marks, true)) });
  }

  clearUnderline(): void {
    this.view.dispatch({ effects: setUnderline.of(Decoration.none) });
  }

  /** Scrolls to a line, unless it is in view or the user is typing. */
  reveal(lineNumber: number): void {
    const { from } = this.line(lineNumber);
    const { scrollTop, clientHeight } = this.view.scrollDOM;
    const { top, bottom } = this.view.lineBlockAt(from);
    if (this.view.hasFocus || (top >= scrollTop && bottom <= scrollTop + clientHeight)) return;
    this.view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start", yMargin: 24 }) });
  }

  moveCursor(lineNumber: number, column: number): void {
    const line = this.line(lineNumber);
    const anchor = Math.min(line.from + column, line.to);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }

  private line(number: number): Line {
    const { doc } = this.view.state;
    return doc.line(Math.max(1, Math.min(number, doc.lines)));
  }
}
