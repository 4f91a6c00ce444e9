// The text editor, which keeps a document and its undo history for each tab.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Fault } from "./messages.js";

type Tokens = readonly (readonly [RegExp, string | null])[];

const LLVM_TOKENS: Tokens = [
  [/^[;#] .*/, "comment"],
  [/^"[^"]*"/, "string"],
  [/^(?:%?bb\.[\w.]+|@[\w.$]+)/, "keyword"],
  [/^[%$][\w.$-]+/, "variableName.special"],
  [/^-?\d\w*/, "number"],
  [/^\w+|^./, null],
];

const WAT_TOKENS: Tokens = [
  [/^;;.*|^\(;.*?;\)/, "comment"],
  [/^"(?:[^"\\]|\\.)*"/, "string"],
  [/^\$[^\s()]+/, "variableName.special"],
  [/^-?\d[\w.]*/, "number"],
  [/^(?:module|import|export|func|param|result|memory|table|global|type|data|elem|local)(?![\w.])/, "keyword"],
  [/^[\w.]+|^./, null],
];

const languageOf = (tokens: Tokens): Extension =>
  StreamLanguage.define({ token: (stream) => tokens.find(([pattern]) => stream.match(pattern))?.[1] ?? null });

const LANGUAGES = { script: javascript(), llvm: languageOf(LLVM_TOKENS), wat: languageOf(WAT_TOKENS) };

export type Language = keyof typeof LANGUAGES;

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: () => void;
  readonly #states = new Map<string, EditorState>();
  #key = "";
  #faultAt = 0;

  constructor(
    parent: HTMLElement,
    private readonly label: string,
    onEdit: () => void,
  ) {
    this.#view = new EditorView({ parent });
    this.#onEdit = onEdit;
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** The position in the text of the first line in view. */
  get top(): number {
    return this.#view.lineBlockAtHeight(this.#view.scrollDOM.scrollTop + 1).from;
  }

  set text(insert: string) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  /** `doc` counts only the first time that `key` is opened. The view starts at the position `top`. */
  open(key: string, doc: string, language: Language, top: number): void {
    this.#states.set(this.#key, this.#view.state);
    const extensions = [
      lineNumbers(),
      history(),
      bracketMatching(),
      indentOnInput(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      LANGUAGES[language],
      syntaxHighlighting(classHighlighter),
      EditorView.contentAttributes.of({ "aria-label": this.label }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && this.#onEdit()),
    ];
    this.#view.setState(this.#states.get((this.#key = key)) ?? EditorState.create({ doc, extensions }));
    this.#view.dispatch({
      effects: EditorView.scrollIntoView(Math.min(top, this.#view.state.doc.length), { y: "start", yMargin: 0 }),
    });
  }

  /** Underlines a fault, or nothing. */
  mark(fault: Fault | undefined): void {
    const { state } = this.#view;
    if (!fault?.line) return this.#view.dispatch(setDiagnostics(state, []));
    const line = state.doc.line(Math.min(fault.line, state.doc.lines));
    const at = (this.#faultAt = Math.min(line.from + (fault.column ?? 1) - 1, line.to));
    const to = at + (/^[%$@]?[\w.]+|^./.exec(line.text.slice(at - line.from))?.[0].length ?? 0);
    this.#view.dispatch(setDiagnostics(state, [{ from: at, to, severity: "error", message: fault.message }]));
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
}
