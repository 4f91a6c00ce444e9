// The instructions of one function as its user knows them: by their first text, their place and their tag.
import type { Provenance } from "../machine/provenance.js";
import type { History } from "./history.js";
import { callerIn, locate } from "./locations.js";
import type { Location, Site } from "./remark.js";

export class Sites {
  readonly #known = new Map<number, Site>();

  constructor(
    private readonly provenance: Provenance,
    private readonly history: History,
    /** By instruction id: the stack of the call that built it. */
    private readonly stacks: readonly (Error | undefined)[],
  ) {}

  /** `instr` has the place and the tag of `origin`. Undefined for an instruction that no step has shown. */
  of(instr: number, origin: number): Site | undefined {
    const text = this.history.firstText(instr);
    let site = this.#known.get(instr);
    if (site || text === undefined) return site;
    const location = this.#locate(origin);
    const tag = this.provenance.tags?.[origin];
    const { offset, inlinedFrom } = this.provenance.written?.[origin] ?? {};
    const known = Object.entries({ location, offset, inlinedFrom, tag }).filter(([, value]) => value !== undefined);
    site = { text, ...Object.fromEntries(known) };
    this.#known.set(instr, site);
    return site;
  }

  #locate(instr: number): Location | undefined {
    const { source, lineStarts } = this.provenance;
    const offset = instr ? lineStarts?.[instr] : undefined;
    if (source && offset !== undefined) return locate(source, offset);
    const stack = this.stacks[instr];
    return stack && callerIn(stack);
  }
}
