// The report as one page: the viewer, its style, and the data of each function in an element of its own.
import { script, style } from "#viewer";
import { WindlassError } from "../runtime/errors.js";
import { name, shape } from "../runtime/shape.js";
import { byGain } from "./data.js";
import { Recorder, type Recording } from "./recorder.js";

/** How `htmlReport` writes the page. */
export interface ReportOptions {
  /** What the page is about, such as the name of a file. */
  readonly title?: string;
}

const checkOptions = shape<ReportOptions>({ title: name });
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

const escaped = (text: string): string => text.replace(/[&<>"]/g, (special) => `&#${special.charCodeAt(0)};`);

/** With no `<` left in it, nothing in the data can end its element. */
const embedded = (id: string, data: unknown): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>`;

/** A page that shows all that has been recorded. It needs no other file, and no network. */
export function htmlReport(recording: Recording, options: ReportOptions = {}): string {
  if (!(recording instanceof Recorder)) throw new WindlassError("expected a recording from record()");
  checkOptions(options, "options");
  const { title = "Optimization report" } = options;
  const report = recording.report();
  // The viewer follows the first function, and shows that while the browser reads the others.
  const data = byGain(report.functions).map((index) => embedded(`function-${index}`, report.load(index)));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escaped(title)} · windlass</title>
<style>${style}</style>
</head>
<body>
<header class="masthead"><b>windlass</b><h1>${escaped(title)}</h1></header>
<noscript>This report needs JavaScript.</noscript>
<div id="report"></div>
${embedded("functions", report.functions)}
${data[0] ?? ""}
<script>${script}</script>
${data.slice(1).join("\n")}
</body>
</html>
`;
}
