// One browser for a test file, and pages that fail their test if they throw or log an error.
// BROWSER=firefox runs the tests in Firefox, and the default is Chromium.
import { type Browser, type BrowserContextOptions, chromium, firefox, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

export const IS_FIREFOX = process.env.BROWSER === "firefox";

const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

/** An ordinary Firefox is driven by WebDriver BiDi. Playwright 1.66 needs a command that Firefox 153 ESR lacks. */
const launch = () =>
  IS_FIREFOX
    ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" })
    : chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: OFFLINE });

export function usePages(): (url: string, options?: BrowserContextOptions) => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());
  return async (url, options) => {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const page = await context.newPage();
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    onTestFinished(async () => {
      await context.close();
      // Firefox logs a refusal by the page's policy even where the script catches it.
      expect(errors.filter((error) => !error.startsWith("The page’s settings blocked WebAssembly"))).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const textsOf = (page: Page, selector: string): Promise<string[]> => page.locator(selector).allTextContents();

export const heightOf = async (page: Page, selector: string) => (await page.locator(selector).boundingBox())!.height;

/** The visible texts whose contrast with what lies behind them is under 4.5, by WCAG's formula. */
export const faintTexts = (page: Page): Promise<string[]> =>
  page.evaluate(() => {
    const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true })!;
    const paint = (colours: string[]) => {
      for (pixel.fillStyle of colours) pixel.fillRect(0, 0, 1, 1);
      const [r, g, b] = Array.from(pixel.getImageData(0, 0, 1, 1).data, (byte) =>
        byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    return [...document.querySelectorAll("body *")].flatMap((element) => {
      const text = [...element.childNodes].find((node) => node instanceof Text && node.data.trim())?.textContent;
      if (!text || !element.checkVisibility()) return [];
      const layers: CSSStyleDeclaration[] = [];
      for (let at: Element | null = element; at; at = at.parentElement) layers.unshift(getComputedStyle(at));
      const behind = layers.map(({ backgroundColor }) => backgroundColor);
      const { color, fill } = getComputedStyle(element);
      const ratio = paint([...behind, element instanceof SVGElement ? fill : color]) / paint(behind);
      const isFaded = layers.some(({ opacity }) => opacity !== "1");
      return isFaded || Math.max(ratio, 1 / ratio) < 4.5 ? `${text} (${element.getAttribute("class")}, ${ratio})` : [];
    });
  });

/** Presses Tab until the focus is in `selector`, and returns how often. */
export async function tabTo(page: Page, selector: string): Promise<number> {
  for (let presses = 1; presses <= 40; presses++) {
    await page.keyboard.press("Tab");
    if (await page.evaluate((within) => !!document.activeElement?.closest(within), selector)) return presses;
  }
  return Infinity;
}
