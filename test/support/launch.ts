import { type Browser, chromium, firefox } from "playwright-core";
import { BROWSER_PATHS } from "./browser-paths.js";

/** What Playwright's own profile leaves on. */
const NO_BACKGROUND_NETWORK = {
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "dom.push.connection.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disabled": true,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: BROWSER_PATHS.chromium, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * A stock Firefox, driven by WebDriver BiDi, which cannot give one page a colour scheme of its own. playwright-core is
 * held at 1.64, since later ones open each page with `emulation.setMediaFeaturesOverride`, which ESR 153 lacks.
 */
export function launchFirefox(isDark = false): Promise<Browser> {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: BROWSER_PATHS.firefox,
    // A release build heeds `services.settings.server` only with this.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    firefoxUserPrefs: {
      ...NO_BACKGROUND_NETWORK,
      "layout.css.prefers-color-scheme.content-override": isDark ? 0 : 1,
      // As on a phone, scroll bars take no width.
      "ui.useOverlayScrollbars": 1,
    },
  });
}
