// Takes the picture in the manual.

import { join } from "node:path";
import { test } from "node:test";

import { deckAfter, quickLook, send, status } from "./deck-builder.js";
import { find, photograph, press, profile } from "./harness.js";
import { ROOT, filesIn, serve } from "./site.js";

test("screenshots/manual.png", async (t) => {
  const site = await serve(filesIn(join(ROOT, "dist")));
  t.after(site.close);
  const open = await profile(t, { viewport: { width: 1200, height: 720, deviceScaleFactor: 1.5 } });
  const page = await quickLook(await open(site.url));
  await press(page, "Suggest a red spell");
  await press(page, "Allow");
  await deckAfter(page);
  await press(page, "New deck");
  await find(page, ".openers");
  await send(page, "Add Sol Ring, Counterspell, two Islands and a Forest");
  await press(page, "Allow");
  await deckAfter(page);
  await send(page, "Now add Lightning Bolt and a Mountain");
  await status(page, "waiting");
  await find(page, "[data-ready]");
  await photograph(page, "manual");
});
