// `npm run bench:jit`: each kernel's run time and compile time, with binaryen beside windlass.
import { KERNELS } from "./kernels.js";
import { compileTimes, runTimes } from "./times.js";

function printTable(title: string, columns: readonly string[], cellsOf: (name: string) => string[]): void {
  console.log(`\n${title}\n\n| Kernel | ${columns.join(" | ")} |\n| --- |${" ---: |".repeat(columns.length)}`);
  for (const name of Object.keys(KERNELS)) console.log(`| ${name} | ${cellsOf(name).join(" | ")} |`);
}

const RUN = ["as written", "binaryen -O3", "windlass"] as const;
printTable("Run time, over that of the ideal form:", RUN, (name) => {
  const [ideal, ...others] = runTimes(KERNELS[name], ["ideal", ...RUN], 300);
  return others.map((time) => (time / ideal).toFixed(2));
});

const COMPILE = ["windlass", "binaryen"] as const;
printTable("Microseconds to build, optimize and emit:", [...COMPILE, "binaryen -O3"], (name) =>
  [...compileTimes(KERNELS[name], COMPILE, 600), ...compileTimes(KERNELS[name], ["binaryen -O3"], 30)].map((time) =>
    time.toFixed(0),
  ),
);
