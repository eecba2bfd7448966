// The one way in which anything gets onto the page.

/** @param {string} id */
export function embedded(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/** The hidden characters that this report holds. @type {number[]} */
const hiddenCodes = embedded("hidden").filter((/** @type {number} */ it) => it !== 9 && it !== 10);
const HIDDEN = new RegExp(
  `([${hiddenCodes.map((it) => `\\u{${it.toString(16)}}`).join("")}])`,
  "u",
);

/**
 * An element. A string becomes text, with its hidden characters named.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) {
    if (typeof child === "string") appendText(made, child);
    else if (child) made.append(child);
  }
  return made;
}

/**
 * An element with more children than a call can take as arguments.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Node[]} children
 */
export function listOf(tag, className, children) {
  const made = element(tag, className);
  for (const child of children) made.append(child);
  return made;
}

/**
 * @param {string} href
 * @param {string} className
 * @param {(Node | string | false)[]} children
 */
export function link(href, className, ...children) {
  return Object.assign(element("a", className, ...children), { href });
}

/**
 * A button that gives way to what it has held back.
 * @param {string} label
 * @param {() => Node} rest
 */
export function more(label, rest) {
  const button = element("button", "more", label);
  button.addEventListener("click", () => button.replaceWith(rest()));
  return button;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {{ level: string }[]} notes */
export function worst(notes) {
  return notes.some((note) => note.level === "error") ? "error" : notes.length > 0 ? "warning" : "";
}

/**
 * @param {HTMLElement} parent
 * @param {string} text
 */
function appendText(parent, text) {
  for (const [index, part] of text.split(HIDDEN).entries()) {
    if (index % 2 === 1) {
      const code = part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
      parent.append(element("span", "hidden-character", `U+${code}`));
    } else if (part) {
      parent.append(part);
    }
  }
}
