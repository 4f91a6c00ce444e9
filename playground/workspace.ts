// All that the user has done in one tab of the playground. It outlasts a reload.
import type { Place } from "../host/report/viewer/place.js";
import { wasmText } from "windlass/report";
import { keep, recall, share } from "./drafts.js";
import type { Job, Tab } from "./messages.js";
import { TABS } from "./tabs.js";

export interface OpenedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** What the editor shows for it. */
  readonly text: string;
}

interface Settings {
  choices: Record<string, boolean>;
  place: Place;
  /** How far the view is scrolled in pixels, and the editor in characters. */
  viewTop: number;
  editorTop: number;
}

/** The text of a larger module would hold up the page. */
const MOST_BYTES_SHOWN = 300_000;

/** Throws if the bytes cannot be read. */
export function openedFile(name: string, bytes: Uint8Array): OpenedFile {
  const isShown = bytes.length <= MOST_BYTES_SHOWN;
  const text = isShown ? wasmText(bytes) : `;; ${JSON.stringify(name)} is too large to show here as text.\n`;
  return { name, bytes, text };
}

export class Workspace {
  settings: Settings = { choices: {}, place: {}, viewTop: 0, editorTop: 0 };
  text: string;
  declarations: string;
  file: OpenedFile | undefined;
  /** Whether a reload would bring all of it back. */
  isSaved = true;

  constructor(readonly tab: Tab) {
    const { sample, declarations = "" } = TABS[tab];
    Object.assign(this.settings, JSON.parse(recall(`${tab}-settings`) ?? "{}"));
    const file = JSON.parse(recall(`${tab}-file`) ?? "null") as [name: string, latin1: string] | null;
    this.file = file
      ? openedFile(
          file[0],
          Uint8Array.from(file[1], (byte) => byte.charCodeAt(0)),
        )
      : undefined;
    this.text = this.file?.text ?? recall(tab) ?? sample;
    this.declarations = recall(`${tab}-declarations`) ?? declarations;
    // From now on, what another window types is not this one's.
    this.#keep();
  }

  get job(): Job {
    const { tab, text, declarations, settings } = this;
    return { tab, text, bytes: this.#uneditedFile?.bytes, declarations, choices: settings.choices };
  }

  get #uneditedFile(): OpenedFile | undefined {
    return this.file?.text === this.text ? this.file : undefined;
  }

  saveTexts(): void {
    const { tab, text, declarations } = this;
    this.#keep();
    if (this.#uneditedFile) return;
    share(tab, text === TABS[tab].sample ? undefined : text);
    share(`${tab}-declarations`, declarations === (TABS[tab].declarations ?? "") ? undefined : declarations);
  }

  saveSettings(): void {
    keep(`${this.tab}-settings`, JSON.stringify(this.settings));
  }

  #keep(): void {
    const file = this.#uneditedFile;
    const saved = file && [file.name, Array.from(file.bytes, (byte) => String.fromCharCode(byte)).join("")];
    const hasText = !!file || keep(this.tab, this.text);
    const hasFile = keep(`${this.tab}-file`, JSON.stringify(saved ?? null));
    this.isSaved = keep(`${this.tab}-declarations`, this.declarations) && hasText && hasFile;
  }
}
