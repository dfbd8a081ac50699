// Tells which character of the editor is meant: the one under the mouse, or after a cursor that was moved.

import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

function characterAt(view: EditorView, { clientX: x, clientY: y }: MouseEvent): number | undefined {
  const gap = view.posAtCoords({ x, y });
  if (gap === null) return undefined;
  return [gap, gap - 1].find((offset) => {
    const box = offset >= 0 && view.coordsForChar(offset);
    const line = view.defaultLineHeight / 2;
    return box && x >= box.left && x <= box.right && Math.abs(y - (box.top + box.bottom) / 2) <= line;
  });
}

export function pointing(onPoint: (offset: number | undefined) => void): Extension {
  let last: number | undefined;
  const point = (offset?: number): void => {
    if (offset !== last) onPoint((last = offset));
  };
  return [
    EditorView.domEventObservers({
      mousemove(event, view) {
        point(characterAt(view, event));
      },
      mouseleave() {
        point();
      },
    }),
    EditorView.updateListener.of((update) => {
      const { head, empty } = update.state.selection.main;
      if (update.docChanged || (update.focusChanged && !update.view.hasFocus)) point();
      else if (empty && update.transactions.some((it) => it.isUserEvent("select"))) point(head);
    }),
  ];
}
