// What a reader can choose to compare: the whole run, or one pass that changed the code or had something to say.
import type { Estimates, FunctionData, RemarkData } from "../data.js";

export interface Run {
  /** Its name in the address. */
  readonly name: string;
  readonly label: string;
  /** The steps before and after it. */
  readonly from: number;
  readonly to: number;
  readonly remarks: readonly RemarkData[];
}

/** The whole run comes first. */
export function runsOf({ steps, remarks, passes }: FunctionData): Run[] {
  const byRun = new Map<number, RemarkData[]>();
  for (const remark of remarks) if (!byRun.get(remark.run)?.push(remark)) byRun.set(remark.run, [remark]);
  const seen = new Map<string, number>();
  const singles = passes.flatMap(([pass, to], run): Run[] => {
    const from = passes[run - 1]?.[1] ?? 0;
    const count = seen.set(pass, (seen.get(pass) ?? 0) + 1).get(pass);
    const own = byRun.get(run) ?? [];
    const label = `${pass}${count === 1 ? "" : ` (${count})`}${from === to && own.every(({ isMissed }) => isMissed) ? ", no change" : ""}`;
    return from < to || own.length
      ? [{ name: count === 1 ? pass : `${pass}.${count}`, label, from, to, remarks: own }]
      : [];
  });
  return [{ name: "", label: "All passes", from: 0, to: steps.length - 1, remarks }, ...singles];
}

/** There are estimates for the first step and the last. They hold for any other step that has the same graph. */
export function estimatesAt({ steps, before, after }: FunctionData, step: number): Estimates | undefined {
  const graphAt = (at: number): string =>
    steps[at].blocks.map(({ id, successors }) => [id, successors].join()).join(";");
  const graph = graphAt(step);
  if (step === steps.length - 1 || (step && graph === graphAt(steps.length - 1))) return after;
  return graph === graphAt(0) ? before : undefined;
}
