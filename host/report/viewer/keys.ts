// A long list of controls takes one stop of the Tab key, and the arrow keys move within it.

/** Where a key leads from the item `at`, in a list of `count`. */
export function stepOf(
  { key, altKey, ctrlKey, metaKey }: KeyboardEvent,
  at: number,
  count: number,
): number | undefined {
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: count - 1 }[key];
  return to === undefined || !count || altKey || ctrlKey || metaKey ? undefined : Math.max(0, Math.min(to, count - 1));
}

/** Makes such a list of the controls, which are inside `container`. Enter presses one that is no button. */
export function rove(container: Element, controls: readonly (HTMLElement | SVGElement)[]): void {
  controls.forEach((control, at) => (control.tabIndex = at ? -1 : 0));
  (container as HTMLElement).addEventListener("keydown", (event) => {
    const at = controls.indexOf(event.target as HTMLElement);
    if (at < 0) return;
    if (event.key === "Enter" && controls[at] instanceof SVGElement)
      controls[at].dispatchEvent(new MouseEvent("click"));
    const to = stepOf(event, at, controls.length) ?? { ArrowRight: at + 1, ArrowLeft: at - 1 }[event.key];
    if (to === undefined || !controls[to] || event.altKey) return;
    event.preventDefault();
    [controls[at].tabIndex, controls[to].tabIndex] = [-1, 0];
    controls[to].focus();
  });
}
