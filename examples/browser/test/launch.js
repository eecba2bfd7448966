// Starting the installed Chromium, or Firefox if TEST_BROWSER is `firefox`.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import puppeteer from "puppeteer-core";

export const isFirefox = process.env.TEST_BROWSER === "firefox";

const NAMES = isFirefox ? ["firefox-esr", "firefox"] : ["chromium", "google-chrome"];
const SETTING = isFirefox ? "FIREFOX" : "CHROMIUM";

const executablePath =
  process.env[SETTING] ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find(existsSync);

/** Why there is no browser, if there is none. */
export const missing = !executablePath && `no ${NAMES[0]} is on PATH, and ${SETTING} is not set`;

export function launch() {
  const options = { executablePath, protocolTimeout: 900_000 };
  if (isFirefox) return puppeteer.launch({ ...options, browser: "firefox" });
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  // Each new window would spend a second of CPU time on its address bar.
  const features =
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup";
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-component-update",
    features,
    ...sandbox,
  ];
  return puppeteer.launch({ ...options, args });
}
