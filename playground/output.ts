// The side of the page that shows results, and says when they are out of date.
import { counted } from "../host/report/figures.js";
import { html } from "../host/report/viewer/dom.js";
import { Viewer } from "../host/report/viewer/viewer.js";
import type { Answer, Result } from "./messages.js";
import { timesView } from "./times.js";
import type { Workspace } from "./workspace.js";

type Optimized = Extract<Answer, { kind: "optimized" }>;

export class Output {
  readonly #parts: Record<"output" | "status" | "times" | "download" | "notes" | "report", HTMLElement>;
  #workspace!: Workspace;
  #viewer: Viewer | undefined;
  #downloadUrl = "";

  constructor(byId: (id: string) => HTMLElement, goToLine: (line: number) => void) {
    const [output, status, times, download, notes, report] = [
      "output",
      "status",
      "times",
      "download",
      "notes",
      "report",
    ].map(byId);
    this.#parts = { output, status, times, download, notes, report };
    report.addEventListener("click", ({ target }) => {
      const line = Number((target as Element).closest(".line-number:not(.offset)")?.textContent);
      if (line) goToLine(line);
    });
  }

  open(workspace: Workspace): void {
    const { times, download, notes, report } = this.#parts;
    this.#workspace = workspace;
    this.#viewer = undefined;
    report.replaceChildren();
    times.hidden = download.hidden = notes.hidden = true;
  }

  markBusy(): void {
    this.#parts.output.ariaBusy = "true";
    this.#markStale(this.#viewer ? "Working. What you see below is out of date." : "Working…");
  }

  /** Keeps how far the view is scrolled, if there is one. */
  noteScroll(): void {
    const { settings } = this.#workspace;
    settings.viewTop = this.#viewer?.scroller?.scrollTop ?? settings.viewTop;
  }

  forgetPlace(): void {
    this.#viewer?.scroller?.scrollTo(0, 0);
    Object.assign(this.#workspace.settings, { place: {}, viewTop: 0 });
  }

  show(answer: Answer): void {
    const { output, times } = this.#parts;
    if (answer.kind === "done") output.ariaBusy = "false";
    else if (answer.kind === "timed") times.replaceChildren(...timesView(answer.times));
    else if (answer.kind === "optimized") this.#showResult(answer);
    else {
      times.hidden = true;
      this.#markStale(
        this.#viewer ? "The input has an error. What you see below may be out of date." : "The input has an error.",
      );
    }
  }

  #markStale(words: string): void {
    const { output, status, download } = this.#parts;
    output.classList.toggle("stale", !!words);
    status.textContent = words;
    // An old result must not be taken for that of the new input.
    download.querySelector("a")?.removeAttribute("href");
  }

  #showResult({ functions, data, notes = [], module, isTimed }: Optimized): void {
    const parts = this.#parts;
    const { settings } = this.#workspace;
    this.#markStale("");
    parts.times.hidden = !isTimed;
    parts.times.replaceChildren(...timesView());
    parts.notes.hidden = !notes.length;
    parts.notes.textContent = notes.join("\n");
    this.#offerDownload(module);
    this.noteScroll();
    // An edit may have renamed the function on view.
    if (!functions.some(({ name }) => name === settings.place.function))
      settings.place = { ...settings.place, function: undefined };
    this.#viewer ??= new Viewer(parts.report, (place) => (settings.place = place));
    this.#viewer.show({ functions, load: (index) => data[index] }, settings.place);
    this.#viewer.scroller?.scrollTo(0, settings.viewTop);
  }

  #offerDownload(module: Result["module"]): void {
    const { download } = this.#parts;
    URL.revokeObjectURL(this.#downloadUrl);
    download.hidden = !module;
    if (!module) return;
    const { job, file } = this.#workspace;
    const name = `${(job.bytes && file?.name.replace(/\.wasm$/, "")) ?? "module"}.opt.wasm`;
    this.#downloadUrl = URL.createObjectURL(new Blob([module.bytes], { type: "application/wasm" }));
    download.replaceChildren(
      html("span", {}, `${counted(module.sizeBefore, "byte")} in, ${counted(module.bytes.length, "byte")} out`),
      html("a", { href: this.#downloadUrl, download: name }, `Download ${name}`),
    );
  }
}
