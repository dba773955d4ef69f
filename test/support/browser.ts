import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, describe, expect, onTestFinished } from "vitest";
import { folder } from "./cli.js";
import { launchChromium, launchFirefox } from "./launch.js";

const LAUNCHERS = { chromium: launchChromium, firefox: launchFirefox };

/**
 * Declares a suite once for each browser. `declare` is given `show(html, settings)`, which opens a page, and the
 * browser's name. A test fails if its page logs anything, throws, or asks for anything but itself.
 */
export function inBrowsers(title, declare) {
  for (const [name, launch] of Object.entries(LAUNCHERS)) {
    describe(`${title}, in ${name}`, { tags: [name] }, () => {
      const browsers = new Map();
      afterAll(() => Promise.all(Array.from(browsers.values(), (browser) => browser.close())));

      async function show(html, settings = {}) {
        const isDark = name === "firefox" && Reflect.get(settings, "colorScheme") === "dark";
        if (!browsers.has(isDark)) browsers.set(isDark, await launch(isDark));
        const page = await browsers.get(isDark).newPage({ offline: true, ...settings });
        const url = pathToFileURL(join(folder({ "report.html": html }), "report.html")).href;
        const heard = [];
        page.on("console", (message) => heard.push(message.text()));
        page.on("pageerror", (error) => heard.push(error.message));
        // Firefox tells of the icon, which is in the page.
        page.on("request", (request) => [url, "data:,"].includes(request.url()) || heard.push(request.url()));
        onTestFinished(async () => {
          await page.close();
          expect(heard).toEqual([]);
        });
        await page.goto(url);
        return page;
      }

      declare(show, name);
    });
  }
}
