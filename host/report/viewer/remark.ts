// One remark, with a link to the instruction that it names.
import type { RemarkData } from "../data.js";
import { html } from "./dom.js";
import { link } from "./lines.js";

/** `about` names its instruction, where that has no line to stand under. */
export function remarkView(remark: RemarkData, showOther: (() => void) | undefined, about?: string): HTMLElement {
  const { isMissed, pass, message, mention, other, hint } = remark;
  const at = mention ? message.indexOf(mention) : -1;
  const words =
    mention && showOther && at >= 0
      ? [message.slice(0, at), link(showOther, ...quoted(mention)), message.slice(at + mention.length)]
      : quoted(message);
  return html(
    "p",
    { class: `remark ${isMissed ? "missed" : "changed"}`, "data-other": other },
    html("b", {}, pass),
    about !== undefined && [html("code", {}, about), ": "],
    words,
    hint && html("span", { class: "hint" }, quoted(hint[0].toUpperCase() + hint.slice(1))),
  );
}

/** Sets what stands between backquotes as code. */
function quoted(text: string): (Node | string)[] {
  return text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));
}
