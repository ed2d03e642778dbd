// A line that starts in Arabic or Hebrew runs from right to left, and the arrow keys follow it.
import { Decoration, EditorView } from "../../vendor/codemirror/codemirror.js";

const ownDirection = Decoration.line({ attributes: { dir: "auto" } });

function decorations({ state: { doc }, viewport }) {
  const lines = [];
  for (let at = viewport.from; at <= Math.min(viewport.to, doc.length); at = doc.lineAt(at).to + 1) lines.push(ownDirection.range(doc.lineAt(at).from));
  return Decoration.set(lines);
}

export const directions = [EditorView.perLineTextDirection.of(true), EditorView.decorations.of(decorations)];
