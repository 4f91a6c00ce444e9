// Compares the declarations in dist/ with tests/package/windlass.api.md, so that no export changes by accident.
// With --update, it rewrites that report.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";
import manifest from "../package.json" with { type: "json" };

const SCRATCH = resolve("build/api");
const ENTRY = resolve(SCRATCH, "all.d.ts");
const isUpdate = process.argv.includes("--update");

// Each entry point becomes a namespace, so that the types which they share stand in the report once.
const namespaces = Object.entries(manifest.exports).flatMap(([path, entry]) => {
  if (typeof entry === "string") return [];
  const { types } = entry.default;
  // API Extractor would take missing declarations for those of another package, and report nothing of them.
  if (!existsSync(types)) throw new Error(`${types} is missing. Run npm run build first.`);
  const name = path.replace(".", manifest.name).replace("/", "_");
  return `import * as ${name} from "../../${types.replace(".d.ts", ".js")}";\nexport { ${name} };\n`;
});
mkdirSync(SCRATCH, { recursive: true });
writeFileSync(ENTRY, namespaces.join(""));

const silent = { default: { logLevel: ExtractorLogLevel.None } };
const compilerOptions = { module: "nodenext", lib: ["es2023", "dom"], types: [], strict: true };
const config = ExtractorConfig.prepare({
  configObjectFullPath: undefined,
  packageJsonFullPath: resolve("package.json"),
  configObject: {
    projectFolder: resolve("."),
    mainEntryPointFilePath: ENTRY,
    newlineKind: "lf",
    compiler: { overrideTsconfig: { compilerOptions, files: [ENTRY] } },
    apiReport: {
      enabled: true,
      reportFileName: manifest.name,
      reportFolder: resolve("tests/package"),
      reportTempFolder: SCRATCH,
      // A type that has no export of its own is still part of those that mention it.
      includeForgottenExports: true,
    },
    messages: {
      extractorMessageReporting: silent,
      tsdocMessageReporting: silent,
    },
  },
});
const { succeeded } = Extractor.invoke(config, {
  localBuild: isUpdate,
  printApiReportDiff: !isUpdate,
  messageCallback: (message) => void (message.handled ||= message.logLevel === ExtractorLogLevel.Info),
});

const report = readFileSync(resolve(SCRATCH, `${manifest.name}.api.md`), "utf8");
const namesIn = (text: string, pattern: RegExp): string[] => Array.from(text.matchAll(pattern), (match) => match[1]);
const exported = namesIn(report, /^ {4}export \{([^}]*)\}/gm).flatMap((list) => namesIn(list, /^ *(\w+)/gm));
const bare = namesIn(report, /^\/\/ @public \(undocumented\)\n\w+ (\w+)/gm).filter((name) => exported.includes(name));

if (bare.length) console.error(`These exports have no doc comment: ${bare.join(", ")}`);
if (!succeeded) console.error("The API differs from its report. If that is meant: npm run api -- --update");
if (!succeeded || bare.length || !exported.length) process.exitCode = 1;
else console.log(`The ${exported.length} exports are as the report says, and each has a doc comment.`);
