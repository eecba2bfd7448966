// The element <countersign-card>. Importing this defines it, and does nothing on a server.

import { type Child, element } from "./card/dom.js";
import { argumentsOf, circumstancesOf, previewOf } from "./card/facts.js";
import { Mistake } from "./card/field.js";
import { PressGuard } from "./card/press.js";
import {
  type Action,
  type CardInterrupt,
  type Methods,
  type StepName,
  stepOf,
} from "./card/steps.js";
import { STYLE } from "./card/style.js";
import { exact, named, plain, prose } from "./card/text.js";
import { type CardWords, WORDS } from "./card/words.js";

export type { CardInterrupt, CardWords };

declare global {
  interface HTMLElementTagNameMap {
    "countersign-card": CountersignCard;
  }
}

const Base = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;
/** A screen reader tells only of a live region that it has had time to notice. */
const ANNOUNCE_AFTER = 150;
const CLOSED = ["already-decided", "unknown-interrupt", "expired", "closed"];

let sheet: CSSStyleSheet | undefined;

/** Draws an open question, and sends the person's decision. Only a deliberate press decides. */
export class CountersignCard extends Base {
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #section = element("section", {
    part: "card",
    role: "group",
    tabindex: -1,
    "aria-labelledby": "question",
  });
  readonly #actions = element("div", { part: "actions" });
  readonly #problem = element("div", { part: "problem", role: "alert", id: "problem" });
  readonly #tooSoon = element("p", { part: "too-soon", role: "status" });
  readonly #announcement = element("p", { class: "unseen", role: "status" });
  readonly #guard = new PressGuard(this.#root, () => {
    this.#tooSoon.textContent = this.#words.tooSoon;
  });
  #interrupt?: CardInterrupt;
  #words: CardWords = WORDS;
  #step: StepName = "ask";
  /** The card's JSON. A snapshot that brings the same card again must not clear a form. */
  #drawn?: string;

  constructor() {
    super();
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLE);
    this.#root.adoptedStyleSheets = [sheet];
    this.#section.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || event.isComposing || this.#step === "ask") return;
      // A dialog that holds the card stays open.
      event.preventDefault();
      event.stopPropagation();
      this.#show("ask");
    });
    this.#section.addEventListener("input", () => this.#clearMessages());
    // A property that was set before the element was defined hides its accessor.
    for (const name of ["words", "interrupt"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      delete this[name];
      Object.assign(this, { [name]: value });
    }
  }

  /** The question to draw. */
  get interrupt(): CardInterrupt | undefined {
    return this.#interrupt;
  }

  set interrupt(interrupt: CardInterrupt | null | undefined) {
    if (interrupt && !interrupt.card) {
      throw new TypeError("the card takes one of a snapshot's `interrupts`, which has a `card`");
    }
    const before = this.#interrupt;
    this.#interrupt = interrupt ?? undefined;
    if (interrupt?.card === before?.card) return;
    const card = JSON.stringify(interrupt?.card);
    if (card === this.#drawn) return;
    this.#drawn = card;
    this.#draw("ask");
    this.#introduce();
  }

  /** Replaces some of what the card says in its own voice. */
  get words(): CardWords | undefined {
    return this.#words;
  }

  set words(changes: Partial<CardWords> | null | undefined) {
    const given = Object.entries(changes ?? {}).filter(([, text]) => text !== undefined);
    const words = { ...WORDS, ...Object.fromEntries(given) };
    if (JSON.stringify(words) === JSON.stringify(this.#words)) return;
    this.#words = words;
    this.#draw(this.#step);
  }

  /** Moves the focus to the card itself, where no key decides anything. */
  override focus(options?: FocusOptions): void {
    this.#section.focus(options);
  }

  connectedCallback(): void {
    this.#guard.start();
    this.#introduce();
  }

  disconnectedCallback(): void {
    this.#guard.stop();
  }

  /** The focus is taken only if nothing has it, as when it went with the card before. */
  #introduce(): void {
    const card = this.#interrupt?.card;
    if (!card || !this.isConnected) return;
    const isFree = document.hasFocus() && document.activeElement === document.body;
    if (isFree) return this.focus({ preventScroll: true });
    const text = `${this.#words.waiting}: ${plain(card.question)}`;
    setTimeout(() => (this.#announcement.textContent = text), ANNOUNCE_AFTER);
  }

  #draw(step: StepName): void {
    const [card, words] = [this.#interrupt?.card, this.#words];
    this.#step = step;
    this.#section.removeAttribute("aria-busy");
    this.#clearMessages();
    if (!card) {
      this.#root.replaceChildren();
      return this.#guard.drawn([]);
    }

    const { form: fields, actions } = stepOf(step, card, words);
    const controls = actions.map((action, at) => this.#control(action, at === 0));
    const hadFocus = this.#root.activeElement !== null;
    this.#actions.replaceChildren(...controls);
    const form = element("form", { part: "form", novalidate: true }, [
      fields,
      this.#problem,
      this.#actions,
    ]);
    form.addEventListener("submit", (event) => event.preventDefault());
    // The question and the preview speak of the arguments that an edit replaces.
    const isEdit = step === "edit";
    const children: Child[] = [
      element("div", { part: "header" }, [
        element("span", { part: "waiting" }, [words.waiting]),
        element("span", { part: "title" }, [exact(card.title)]),
      ]),
      element("p", { part: "question", id: "question" }, [
        isEdit ? words.editTitle : prose(card.question),
      ]),
      ...(isEdit ? [] : [argumentsOf(card, words), previewOf(card, words)]),
      ...circumstancesOf(card, words),
      form,
      this.#tooSoon,
    ];
    this.#section.replaceChildren(...children.flatMap((child) => child || []));
    if (!this.#root.hasChildNodes()) this.#root.append(this.#section, this.#announcement);
    if (hadFocus) this.focus({ preventScroll: true });
    this.#guard.drawn(controls.filter((_, at) => !("show" in (actions[at] as Action))));
  }

  #control(action: Action, isFirst: boolean): HTMLElement {
    const part = `button ${action.part}`;
    if ("href" in action) {
      const attributes = { part, href: action.href, target: "_blank", rel: "noopener noreferrer" };
      return element("a", attributes, [action.label]);
    }
    const button = element("button", { part, type: isFirst ? "submit" : "button" }, [action.label]);
    button.addEventListener("click", (event) => {
      event.preventDefault();
      if (this.#section.hasAttribute("aria-busy")) return;
      if ("show" in action) this.#show(action.show);
      else void this.#decide(action.decide);
    });
    return button;
  }

  #show(step: StepName): void {
    this.#draw(step);
    const fields = ":checked, input:not([type=radio]), textarea, select";
    const first = step === "ask" ? null : this.#root.querySelector<HTMLElement>(fields);
    (first ?? this.#section).focus({ preventScroll: true });
    this.#reveal(first);
  }

  async #decide(send: (interrupt: Methods) => Promise<unknown> | undefined): Promise<void> {
    const drawn = this.#drawn;
    this.#clearMessages();
    this.#actions.before(this.#problem);
    this.#section.setAttribute("aria-busy", "true");
    try {
      await send(this.#interrupt as Methods);
    } catch (thrown) {
      if (drawn === this.#drawn) this.#explain(thrown);
    }
    if (drawn === this.#drawn) this.#section.removeAttribute("aria-busy");
  }

  #explain(thrown: unknown): void {
    const words = this.#words;
    if (thrown instanceof Mistake) {
      thrown.control.closest("label")?.after(this.#problem);
      this.#problem.append(thrown.message);
      thrown.control.setAttribute("aria-invalid", "true");
      thrown.control.setAttribute("aria-describedby", "problem");
      thrown.control.focus({ preventScroll: true });
    } else {
      const { code, message = thrown } = Object(thrown);
      const reason = exact(named(String(message)));
      if (code === "invalid-decision") {
        this.#problem.append(words.invalid, element("p", {}, [reason]));
      } else {
        // The person cannot mend this, so the reason is folded away for a developer.
        this.#problem.append(
          CLOSED.includes(code) ? words.closed : words.failed,
          element("details", {}, [element("summary", {}, [words.details]), reason]),
        );
      }
    }
    this.#reveal(this.#problem);
  }

  #clearMessages(): void {
    for (const line of [this.#problem, this.#tooSoon]) line.replaceChildren();
    const blamed = this.#root.querySelector("[aria-invalid]");
    for (const name of ["aria-invalid", "aria-describedby"]) blamed?.removeAttribute(name);
  }

  /** Shows the buttons too, if there is room for both. */
  #reveal(part: Element | null): void {
    this.#actions.scrollIntoView({ block: "nearest" });
    part?.scrollIntoView({ block: "nearest" });
  }
}

if (globalThis.customElements && !customElements.get("countersign-card")) {
  customElements.define("countersign-card", CountersignCard);
}
