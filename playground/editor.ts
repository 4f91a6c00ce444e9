// The text editor, which keeps a document and its undo history for each tab.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript, javascriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Fault } from "./messages.js";

const LLVM_TOKENS: readonly (readonly [RegExp, string | null])[] = [
  [/^[;#] .*/, "comment"],
  [/^"[^"]*"/, "string"],
  [/^(?:%?bb\.[\w.]+|@[\w.$]+)/, "keyword"],
  [/^[%$][\w.$-]+/, "variableName.special"],
  [/^-?\d\w*/, "number"],
  [/^\w+|^./, null],
];

const llvm = StreamLanguage.define({
  token: (stream) => LLVM_TOKENS.find(([pattern]) => stream.match(pattern))?.[1] ?? null,
});

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: () => void;
  readonly #states = new Map<string, EditorState>();
  #key = "";
  #faultAt = 0;

  constructor(parent: HTMLElement, onEdit: () => void) {
    this.#view = new EditorView({ parent });
    this.#onEdit = onEdit;
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(insert: string) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  /** `doc` counts only the first time that `key` is opened. */
  open(key: string, doc: string, isScript: boolean): void {
    this.#states.set(this.#key, this.#view.state);
    const extensions = [
      lineNumbers(),
      history(),
      bracketMatching(),
      indentOnInput(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      isScript ? javascript() : llvm,
      syntaxHighlighting(classHighlighter),
      EditorView.contentAttributes.of({ "aria-label": "Input" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && this.#onEdit()),
    ];
    this.#view.setState(this.#states.get((this.#key = key)) ?? EditorState.create({ doc, extensions }));
  }

  /** Underlines a fault, or nothing. Returns its line, if it has one. */
  mark(fault: Fault | undefined): number | undefined {
    const { state } = this.#view;
    const at = fault && (fault.isSyntax ? this.#firstSyntaxError() : this.#offsetOf(fault));
    if (!fault || at === undefined) return void this.#view.dispatch(setDiagnostics(state, []));
    const line = state.doc.lineAt((this.#faultAt = at));
    const to = at + (/^[%$@]?[\w.]+|^./.exec(line.text.slice(at - line.from))?.[0].length ?? 0);
    this.#view.dispatch(setDiagnostics(state, [{ from: at, to, severity: "error", message: fault.message }]));
    return line.number;
  }

  goToFault(): void {
    this.#select(Math.min(this.#faultAt, this.#view.state.doc.length));
  }

  goToLine(line: number): void {
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    this.#select(from, to);
  }

  #select(from: number, to = from): void {
    this.#view.dispatch({
      selection: { anchor: to, head: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.#view.focus();
  }

  #offsetOf({ line, column = 1 }: Fault): number | undefined {
    if (!line) return undefined;
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return Math.min(from + column - 1, to);
  }

  #firstSyntaxError(): number | undefined {
    const cursor = javascriptLanguage.parser.parse(this.text).cursor();
    while (cursor.next()) if (cursor.type.isError) return cursor.from;
    return undefined;
  }
}
