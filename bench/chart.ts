// The benchmark's rows as a picture. Each row has a scale of its own, on which its larger figure fills the width.
import { formatFigure, type Row } from "./row.js";

const WIDTH = 760;
const MARGIN = 20;
const LONGEST_BAR = 520;
const BAR = 16;
const ROW = 72;

const escape = (text: string): string => text.replace(/[<&]/g, (character) => `&#${character.charCodeAt(0)};`);

function drawRow({ what, unit, windlass, peer }: Required<Row>, top: number): string {
  const scale = LONGEST_BAR / Math.max(windlass, peer.value);
  const bar = (name: string, value: number, colour: string, y: number): string => {
    const width = Math.max(1, Math.round(value * scale));
    return `<rect x="${MARGIN}" y="${y}" width="${width}" height="${BAR}" rx="2" fill="${colour}"/>
<text x="${MARGIN + width + 8}" y="${y + BAR - 4}">${escape(`${name}: ${formatFigure(value)} ${unit}`)}</text>`;
  };
  return `<text x="${MARGIN}" y="${top + 12}" font-weight="600">${escape(what)}</text>
${bar("windlass", windlass, "#0b6bcb", top + 20)}
${bar(peer.name, peer.value, "#a8b0b9", top + 23 + BAR)}`;
}

export function drawChart(rows: readonly Required<Row>[], caption: string): string {
  const height = 2 * MARGIN + rows.length * ROW + 4;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">
<title>windlass beside its peers</title>
<rect width="100%" height="100%" rx="6" fill="#fff"/>
${rows.map((row, at) => drawRow(row, MARGIN + at * ROW)).join("\n")}
<text x="${MARGIN}" y="${height - MARGIN + 4}" font-size="11" fill="#59636e">${escape(`Shorter is better. ${caption}`)}</text>
</svg>
`;
}
