// The approval card alone, under a real mouse, finger and keyboard.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { BROWSER, browser, fill, find, middleOf, photograph, texts } from "./harness.js";
import { isFirefox } from "./launch.js";
import { bundle, serve } from "./site.js";

/** @import { Scene } from "./card/stage.js" */

/** @type {typeof import("./card/stage.js").stage} Only the page has it, as a global. */
const stage = Object(globalThis).stage;
/** @type {import("puppeteer-core").Page} */
let page;
/** @type {unknown[]} */
const errors = [];

const site = await serve(await bundle(join(import.meta.dirname, "card")));
before(async () => {
  if (BROWSER.skip) return;
  page = await (await browser()).newPage();
  page.on("pageerror", (error) => errors.push(error));
  await page.setViewport({ width: 640, height: 900, hasTouch: !isFirefox });
  await page.goto(site.url);
});
after(() => {
  site.close();
  assert.deepEqual(errors, []);
});

/** @param {Scene} [scene] */
async function ask(scene = {}) {
  await page.evaluate((scene) => stage.set(scene), scene);
  await page.evaluate(() => stage.chat.sendMessage("go").then(() => {}));
}

const pass = (time = 1000) => page.evaluate((time) => stage.pass(time), time);
const sent = () => page.evaluate(() => JSON.stringify(stage.sent)).then(JSON.parse);
const where = async (/** @type {string} */ name) => middleOf(await find(page, "button", name));
const inCard = (/** @type {string} */ selector) => texts(page, `countersign-card >>> ${selector}`);
const focused = () =>
  page.evaluate(() => {
    const outer = /** @type {Element} */ (document.activeElement);
    return outer.shadowRoot?.activeElement?.getAttribute("part") ?? outer.id;
  });

/** A deliberate click. @param {string} name */
async function click(name) {
  const point = await where(name);
  await pass();
  await page.mouse.click(...point);
}

/** What the tool or the agent got, once no question is open. */
async function got() {
  await page.waitForFunction(() => stage.chat.getSnapshot().status === "idle", { polling: 25 });
  return JSON.parse(await page.evaluate(() => JSON.stringify(stage.got)));
}

/** Puts these buttons all in one place, as some window's width would. @param {string[]} parts */
const stacked = (...parts) =>
  `${parts.map((part) => `countersign-card::part(${part})`)} {
     position: fixed; inset: 600px auto auto 100px; width: 200px; height: 50px }`;

/** @type {Record<string, (point: [number, number], count: number) => Promise<void>>} */
const POINTERS = {
  click: async (point, clickCount) => {
    await page.mouse.move(...point);
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  },
  tap: async (point, count) => {
    // The browser counts taps by its own clock.
    if (count === 1) await pause(500);
    await page.touchscreen.tap(...point);
  },
};

describe("only a deliberate press decides", BROWSER, () => {
  for (const [kind, pressAt] of Object.entries(POINTERS)) {
    /** @type {(name: string, times?: number) => Promise<[number, number]>} */
    const repeat = async (name, times = 2) => {
      const point = await where(name);
      for (let count = 1; count <= times; count++) {
        await pass(count === 1 ? 1000 : 200);
        await pressAt(point, count);
      }
      await pass(0);
      return point;
    };

    test(`a double ${kind} on Edit opens the form, and a later ${kind} there allows`, async () => {
      await ask({ css: stacked("edit", "approve") });
      const point = await repeat("Edit");
      assert.deepEqual([await sent(), await focused()], [[], "input"]);
      await pass();
      await pressAt(point, 1);
      assert.deepEqual(await got(), [{ to: "Ann" }]);
    });

    test(`one ${kind} after another on Back never reaches Allow`, async () => {
      await ask({ css: stacked("back", "approve") });
      await click("Edit");
      await repeat("Back", 5);
      await find(page, "button", "Allow");
      assert.deepEqual(await sent(), []);
    });

    test(`a double ${kind} on Allow leaves the next card open`, async () => {
      await ask({ calls: [{ n: 1 }, { n: 2 }] });
      const point = await repeat("Allow");
      assert.deepEqual(await where("Allow"), point);
      assert.deepEqual([await sent(), await inCard("dd")], [[["resolveInterrupt", true]], ["2"]]);
    });
  }

  test("a double click on Always allow changes no option", async () => {
    await ask({ css: `${stacked("always", "option")} ::part(option) { display: block }` });
    const point = await where("Always allow…");
    for (const count of [1, 2]) {
      await pass(count === 1 ? 1000 : 200);
      await POINTERS.click(point, count);
    }
    await click("Always allow");
    assert.deepEqual(await sent(), [
      ["resolveInterrupt", true, { always: "thread", exactArgs: false }],
    ]);
  });

  test("a click on a card that has just appeared does nothing, and the card says so", async () => {
    await ask();
    await pass(400);
    await page.mouse.click(...(await where("Allow")));
    assert.deepEqual(await sent(), []);
    await find(page, "[role=status]", "The card had just changed. Press again.");
    await click("Allow");
    assert.deepEqual(await got(), [{ to: "Ann" }]);
  });

  test("typing on after a stray click presses nothing", async () => {
    await ask();
    await page.focus("#composer");
    await pass(100);
    await page.mouse.click(...(await where("Allow")));
    await pass();
    await page.keyboard.type("a b\n");
    assert.deepEqual([await focused(), await sent()], ["composer", []]);
  });

  test("a key does not count in a window that has just come to the front", async () => {
    await ask();
    await (await find(page, "button", "Allow")).focus();
    await pass();
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await page.keyboard.press("Enter");
    assert.deepEqual(await sent(), []);
    await pass();
    await page.keyboard.press("Enter");
    assert.deepEqual(await got(), [{ to: "Ann" }]);
  });

  test("a click that began too soon does not count by being held", async () => {
    await ask();
    await pass(100);
    await page.mouse.move(...(await where("Allow")));
    await page.mouse.down();
    await pass();
    await page.mouse.up();
    assert.deepEqual(await sent(), []);
  });

  for (const [change, first, then] of [
    ["moved", "", "main { margin-top: 45px }"],
    ["been uncovered", "body::after { content: ''; position: fixed; inset: 0 }", ""],
    ["become visible", "main { opacity: 0 }", ""],
  ]) {
    test(`a button that has just ${change} takes no click`, async () => {
      await ask({ css: first });
      await pass();
      await page.$eval("body style", (style, css) => void (style.textContent = css), then);
      await page.mouse.click(...(await where("Allow")));
      assert.deepEqual(await sent(), []);
      await click("Allow");
      assert.deepEqual(await got(), [{ to: "Ann" }]);
    });
  }

  test("an element that is given another question waits again", async () => {
    await ask({ calls: [{ n: 1 }, { n: 2 }] });
    await pass();
    await page.$$eval("countersign-card", ([one, two]) => void (one.interrupt = two.interrupt));
    await pass(100);
    await page.mouse.click(...(await where("Allow")));
    assert.deepEqual(await sent(), []);
  });

  test("Enter that is held or hammered after Always allow grants nothing", async () => {
    await ask();
    await pass();
    await (await find(page, "button", "Always allow…")).focus();
    for (let repeats = 0; repeats < 3; repeats++) {
      await page.keyboard.down("Enter");
      await pass(400);
    }
    await page.keyboard.up("Enter");
    await page.keyboard.press("Escape");
    await pass();
    await (await find(page, "button", "Always allow…")).focus();
    for (let presses = 0; presses < 5; presses++) {
      await page.keyboard.press("Enter");
      await pass(200);
    }
    await find(page, "button", "Always allow");
    assert.deepEqual(await sent(), []);
  });

  test("a key that is held on Allow allows one call of two", async () => {
    await ask({ calls: [{ n: 1 }, { n: 2 }] });
    await pass();
    await (await find(page, "button", "Allow")).focus();
    for (let repeats = 0; repeats < 3; repeats++) {
      await page.keyboard.down("Enter");
      await pass(400);
    }
    await page.keyboard.up("Enter");
    assert.deepEqual([await sent(), await inCard("dd")], [[["resolveInterrupt", true]], ["2"]]);
  });

  test("a screen reader's click, which has no press, allows", async () => {
    await ask();
    await pass();
    await (await find(page, "button", "Allow")).evaluate((button) => button.click());
    assert.deepEqual(await got(), [{ to: "Ann" }]);
  });
});

describe("the focus", BROWSER, () => {
  test("stays with someone who is typing, and the card is announced", async () => {
    await page.evaluate(() => stage.set({}));
    await page.type("#composer", "yes ");
    await page.evaluate(() => stage.chat.sendMessage("go").then(() => {}));
    await find(page, "[role=status]", "Waiting for you: Run pay?");
    await pass();
    await page.keyboard.type("please\n");
    assert.equal(await page.$eval("input", ({ value }) => value), "yes please");
    assert.deepEqual([await focused(), await sent()], ["composer", []]);
  });

  test("goes to the card if it is free, where Enter allows nothing and Tab leads on", async () => {
    await ask();
    await pass();
    await page.keyboard.press("Enter");
    assert.deepEqual([await focused(), await sent()], ["card", []]);
    await page.keyboard.press("Tab");
    await page.keyboard.press(" ");
    assert.deepEqual(await got(), [{ to: "Ann" }]);
  });
});

describe("text", BROWSER, () => {
  test("markup stays text, and each kind of value looks different", async () => {
    const markup = "<img src=x onerror=alert(1)><b>bold</b>";
    const lines = [markup, { kind: "removed", text: "old" }, { kind: "added", text: "new" }];
    const args = { [markup]: markup, count: 5, note: "5", text: "one\ntwo" };
    await ask({ calls: [args], preview: { lines: /** @type {any} */ (lines) } });
    assert.deepEqual(await inCard("dt"), [JSON.stringify(markup), "count", "note", "text"]);
    assert.deepEqual(await inCard("q"), [markup, "5"]);
    assert.deepEqual(await inCard("ol li"), ["one", "two"]);
    assert.deepEqual(await inCard("[part~=line]"), [markup, "old", "new"]);
    assert.deepEqual(await inCard(":is(img, b)"), []);
    await photograph(page, "card");
  });

  test("a final line break is named, and a single line has no number", async () => {
    await ask({ calls: [{ a: "milk", b: "milk\n", c: "\n", d: "\nmilk\n" }] });
    assert.deepEqual(await inCard("q"), ["milk", "milk⟨LF⟩", "⟨LF⟩"]);
    assert.deepEqual(await inCard("ol li"), ["", "milk⟨LF⟩"]);
    await photograph(page, "card-breaks");
  });

  test("no spaces are run together, in a name, a value or a sentence", async () => {
    await ask({ calls: [{ "a  b": "c  d" }], preview: { lines: ["e  f"] } });
    const drawn = await page.$eval("countersign-card >>> section", (it) => it.innerText);
    assert.match(drawn, /a {2}b.*c {2}d.*e {2}f/s);
  });

  test("nothing reorders a value, even on a right-to-left page", async () => {
    const calls = [{ file: "echo \u202Etxt.exe", route: "א 10 > 200 ב", to: ["א", "ב"] }];
    await ask({ calls, css: "main { direction: rtl }" });
    const asDrawn = await page.$$eval("countersign-card >>> dd", (values) =>
      values.map((value) => {
        const walker = document.createTreeWalker(value, NodeFilter.SHOW_TEXT);
        const letters = [];
        for (let node; (node = /** @type {Text} */ (walker.nextNode()));) {
          for (let at = 0; at < node.length; at++) {
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            const { x, width } = range.getBoundingClientRect();
            letters.push({ letter: node.data[at], x: x + width / 2 });
          }
        }
        return letters.toSorted((a, b) => a.x - b.x).reduce((all, { letter }) => all + letter, "");
      }),
    );
    assert.deepEqual(asDrawn, ["echo ⟨U+202E⟩txt.exe", "א 10 > 200 ב", '["א","ב"]']);
    assert.deepEqual(await inCard("mark"), ["⟨U+202E⟩"]);
  });

  test("its words and colours can be replaced, and the page's scheme is followed", async () => {
    await ask({ css: "main { --countersign-accent: rgb(1, 2, 3); color-scheme: dark }" });
    await page.$eval("countersign-card", (card) => void (card.words = { allow: "Erlauben" }));
    const colours = await (
      await find(page, "button", "Erlauben")
    ).evaluate((button) => [
      getComputedStyle(button).backgroundColor,
      getComputedStyle(button).color,
    ]);
    assert.deepEqual(colours, ["rgb(1, 2, 3)", "rgb(16, 20, 28)"]);
  });
});

describe("choices", BROWSER, () => {
  test("an edit keeps exactly what was not touched", async () => {
    const kept = { a: "x\t\u202E⟨TAB⟩ ", b: "1\r\n\n2\n", c: [" x", ""], d: ["⟨LF⟩"], "e f": true };
    await ask({ calls: [{ ...kept, n: 1 }] });
    await click("Edit");
    await photograph(page, "card-edit");
    await fill(page, "label:last-of-type textarea", "7");
    await click("Allow as edited");
    assert.deepEqual(await got(), [{ ...kept, n: 7 }]);
  });

  test("hidden characters that are pasted are named, and run as they are named", async () => {
    await ask({ calls: [{ a: "x", b: ["x"], c: { d: "x" } }] });
    await click("Edit");
    const shown = [];
    for (const [at, area] of (await page.$$("countersign-card >>> textarea")).entries()) {
      await area.evaluate(
        (it, caret) => (it.focus(), it.setSelectionRange(caret, caret)),
        at === 2 ? 6 : 0,
      );
      // Firefox's driver sends only one character at a time, and a paste brings several.
      await page.evaluate(() => document.execCommand("insertText", false, "\u200B\u202E"));
      await page.keyboard.type("y");
      shown.push(await area.evaluate((it) => it.value));
    }
    const named = "⟨U+200B⟩⟨U+202E⟩yx";
    assert.deepEqual(shown, [named, named, String.raw`{"d":"\u200b\u202eyx"}`]);
    await click("Allow as edited");
    const text = "\u200B\u202Eyx";
    assert.deepEqual(await got(), [{ a: text, b: [text], c: { d: text } }]);
  });

  test("a bad edit is explained and kept, even through a new snapshot", async () => {
    await ask({ calls: [{ n: 1 }] });
    await click("Edit");
    await fill(page, "textarea", '1, "to": "Eve"');
    await click("Allow as edited");
    await find(page, "[role=alert]", "This must be a number.");
    await fill(page, "textarea", "101");
    await click("Allow as edited");
    await find(page, "[role=alert]", /^That was not accepted.*100/);
    assert.match(
      await page.$eval("countersign-card >>> #problem", (it) => Object(it).innerText),
      /100/,
    );
    await page.evaluate(() => stage.chat.rename("Bills").then(() => {}));
    await click("Write it as JSON");
    const json = await page.$eval("countersign-card >>> textarea", (it) => Object(it).value);
    assert.deepEqual(JSON.parse(json), { n: 101 });
    await fill(page, "textarea", '{"n": 2, "to": "Bob"}');
    await click("Allow as edited");
    assert.deepEqual(await got(), [{ n: 2, to: "Bob" }]);
  });

  test("always gives the grant that was chosen", async () => {
    await ask();
    await click("Always allow…");
    await pass();
    for (const name of [/exactly these/, /every conversation/]) {
      await (await find(page, "label", name)).click();
    }
    await photograph(page, "card-always");
    await click("Always allow");
    await got();
    const grants = await page.evaluate(async () =>
      (await stage.chat.grants()).map((grant) => [grant.arguments, grant.threadId ?? "all"]),
    );
    assert.deepEqual(grants, [[{ to: "Ann" }, "all"]]);
  });

  for (const [name, scene, presses, typed, result] of /** @type {const} */ ([
    ["Deny", {}, ["Deny", "Deny"], "Too much", { outcome: "denied", reason: "Too much" }],
    ["Dismiss", {}, ["Dismiss"], "", { outcome: "denied", cause: "dismissed" }],
    ["a result", { isManual: true }, ["Send"], "Paid", { outcome: "done", content: "Paid" }],
    [
      "a failure",
      { isManual: true },
      ["It failed…", "Report the failure"],
      "No funds",
      { outcome: "failed", error: "No funds" },
    ],
  ])) {
    test(`${name} ends the call without running it`, async () => {
      await ask(scene);
      for (const button of presses.slice(0, -1)) await click(button);
      if (typed) await fill(page, "[part=input]", typed);
      await click(presses[presses.length - 1]);
      assert.deepEqual(await got(), []);
      const seen = await page.evaluate(() => Object(stage.chat.getSnapshot().parts.at(-1)).result);
      assert.deepEqual(seen, { ...seen, ...result });
    });
  }

  test("a tool's question is a form, whose answer has the schema's own values", async () => {
    const properties = {
      a: { type: "string", title: "E-mail", description: "For the receipt", format: "email" },
      b: { type: "integer", title: "Seats", minimum: 1, default: 2 },
      c: { type: "string", title: "Class", enum: ["first", "second\u202E"] },
      d: { type: "array", title: "Extras", items: { anyOf: [{ const: "w", title: "Wi-Fi" }] } },
      e: { type: "boolean", title: "Return trip", default: true },
      f: { type: "string", title: "Remark" },
    };
    const schema = { type: "object", properties, required: ["a", "b", "c"] };
    await ask({ inquiry: { message: "Who travels?", schema } });
    assert.deepEqual(await inCard("option"), ["", "first", "second⟨U+202E⟩"]);
    await click("Send");
    await find(page, "input[type=email][aria-invalid]");
    assert.deepEqual(await sent(), []);
    await fill(page, "[type=email]", "ann@example.com");
    await (await find(page, "select")).select("1");
    await (await find(page, "label", "Wi-Fi")).click();
    await photograph(page, "card-form");
    await click("Send");
    const value = { a: "ann@example.com", b: 2, c: "second\u202E", d: ["w"], e: true };
    assert.deepEqual(await got(), [{ action: "accepted", value }]);
  });

  test("a page to visit is shown whole, and is a link that names its host", async () => {
    const url = "https://bank.example@pay.example/confirm?id=1";
    await ask({ inquiry: { message: "Confirm it there", url } });
    assert.deepEqual(await inCard("[part=facts] dd:first-of-type"), [url]);
    assert.deepEqual(await inCard("a"), ["Open pay.example"]);
    await click("Accept");
    assert.equal((await got())[0].action, "accepted");
    await ask({ inquiry: { message: "Confirm it there", url } });
    await click("Decline");
    assert.deepEqual(await got(), [{ action: "declined" }]);
  });

  test("an agent's question takes yes, no or text", async () => {
    const yesOrNo = { message: "Go on?", responseSchema: { type: "boolean" } };
    for (const [interrupt, button, payload] of /** @type {const} */ ([
      [yesOrNo, "Yes", true],
      [yesOrNo, "No", false],
      [{ message: "Which city?" }, "Send", "Oslo"],
    ])) {
      await ask({ interrupt });
      if (button === "Send") await fill(page, "textarea", payload);
      await click(button);
      assert.deepEqual(await got(), [{ interruptId: "q", status: "resolved", payload }]);
    }
  });
});
