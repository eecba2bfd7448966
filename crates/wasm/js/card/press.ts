// Telling a deliberate press from one that was meant for whatever was there before.

/** For how many milliseconds a control must have been as it is, before a press on it begins. */
const SETTLING = 500;
const POLL = 100;
/** A pointer that comes down again so soon, within this many pixels, is tapping twice. */
const NEAR = 40;
/** A theme's hover effect may move a button by this many pixels. */
const PLAY = 4;

interface Press {
  /** When the pointer or the key went down. */
  readonly began: number;
  /** When the first of a series of taps did. */
  readonly seriesBegan: number;
  readonly point?: { x: number; y: number };
}

/** Where a control has been since some time. */
interface Place {
  readonly x: number;
  readonly y: number;
  readonly isInView: boolean;
  readonly since: number;
}

// A double click can begin outside a card, or on the card before, so these belong to the page.
let current: Press | undefined;
let lastTap: Press | undefined;
let lastKey: Press = { began: -Infinity, seriesBegan: -Infinity };

function followPresses(): void {
  addEventListener("pointerdown", pointerDown, true);
  addEventListener("keydown", keyDown, true);
  for (const type of ["click", "keyup", "pointercancel"]) addEventListener(type, release, true);
}

function pointerDown({ timeStamp: began, screenX: x, screenY: y }: PointerEvent): void {
  const isNear = lastTap?.point && Math.hypot(x - lastTap.point.x, y - lastTap.point.y) < NEAR;
  const series = lastTap && isNear && began - lastTap.began < SETTLING ? lastTap : undefined;
  current = lastTap = { began, seriesBegan: series?.seriesBegan ?? began, point: { x, y } };
}

function keyDown({ key, repeat, timeStamp: began }: KeyboardEvent): void {
  if (key !== "Enter" && key !== " ") return;
  if (!repeat) lastKey = { began, seriesBegan: began };
  if (!repeat || !current?.point) current = lastKey;
}

/** The click that ends a press comes within the same task. */
function release(event: Event): void {
  const ended = current;
  if (event.type === "keyup" && ended?.point) return;
  setTimeout(() => {
    if (current === ended) current = undefined;
  });
}

function controlOf(event: Event): Element | null {
  return (event.target as Element).closest("button, a");
}

/** In Firefox a shadow root knows only of its own elements, so each root around it is asked too. */
function isOnTop(element: Element, x: number, y: number): boolean {
  const root = element.getRootNode() as Document | ShadowRoot;
  if (!element.contains(root.elementFromPoint(x, y))) return false;
  return !(root instanceof ShadowRoot) || isOnTop(root.host, x, y);
}

/** Stops each click in a card that is not deliberate, before any control gets it. */
export class PressGuard {
  readonly #root: ShadowRoot;
  readonly #onTooSoon: () => void;
  #places = new Map<Element, Place | undefined>();
  /** When the person could first see the controls as they are. Infinite until they are painted. */
  #shown = Infinity;
  /** When a key was last refused, or the window came to the front. */
  #keysWaitFrom = -Infinity;
  #watching?: AbortController;
  #timer?: ReturnType<typeof setTimeout>;
  #frame = 0;

  constructor(root: ShadowRoot, onTooSoon: () => void) {
    this.#root = root;
    this.#onTooSoon = onTooSoon;
    root.addEventListener("click", (event) => this.#judge(event as MouseEvent), true);
    // A stray click must not put the focus on Allow, where the next space that is typed presses it.
    root.addEventListener("mousedown", (event) => {
      const isOnDecider = this.#places.has(controlOf(event) as Element);
      if (isOnDecider || (current && this.#isLeftOver(current))) event.preventDefault();
    });
    // Nor may a held Enter fill the field that it has opened.
    root.addEventListener("keypress", (event) => {
      const isEnter = (event as KeyboardEvent).key === "Enter";
      if (isEnter && current && this.#isLeftOver(current)) event.preventDefault();
    });
  }

  start(): void {
    followPresses();
    const { signal } = (this.#watching = new AbortController());
    // Another window or tab may have covered the card until now.
    const returned = ({ timeStamp }: Event) => {
      this.#keysWaitFrom = timeStamp;
      this.#restart();
    };
    addEventListener("focus", returned, { signal });
    document.addEventListener("visibilitychange", returned, { signal });
    this.#restart();
  }

  stop(): void {
    this.#watching?.abort();
    this.#watching = undefined;
    this.#restart();
  }

  /** Says that the card was drawn anew, and which of its controls decide something. */
  drawn(controls: Iterable<Element>): void {
    this.#places = new Map(Array.from(controls, (control) => [control, undefined]));
    for (const control of this.#places.keys()) control.setAttribute("aria-disabled", "true");
    this.#shown = Infinity;
    this.#restart();
  }

  #restart(): void {
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#frame);
    for (const control of this.#places.keys()) {
      this.#places.set(control, undefined);
      control.removeAttribute("data-ready");
    }
    if (this.#watching && this.#root.hasChildNodes()) this.#poll();
  }

  /** No event tells of every move. A hidden tab has no frames, so it costs nothing there. */
  #poll(): void {
    this.#frame = requestAnimationFrame(() => {
      const now = performance.now();
      this.#shown = Math.min(this.#shown, now);
      for (const control of this.#places.keys()) {
        const isSettled = now - this.#shown >= SETTLING;
        const isStill = now - this.#stillSince(control) >= SETTLING;
        if (isSettled) control.removeAttribute("aria-disabled");
        control.toggleAttribute("data-ready", isSettled && isStill);
      }
      this.#timer = setTimeout(() => this.#poll(), POLL);
    });
  }

  /** Since when the control has neither moved nor been covered or uncovered. */
  #stillSince(control: Element): number {
    const box = control.getBoundingClientRect();
    const middle = [box.x + box.width / 2, box.y + box.height / 2] as const;
    const isInView =
      isOnTop(control, ...middle) && control.checkVisibility?.({ opacityProperty: true }) !== false;
    // A phone's keyboard moves the visual viewport alone.
    const x = middle[0] - (visualViewport?.offsetLeft ?? 0);
    const y = middle[1] - (visualViewport?.offsetTop ?? 0);
    const last = this.#places.get(control);
    if (last?.isInView === isInView && Math.hypot(x - last.x, y - last.y) <= PLAY)
      return last.since;
    const since = performance.now();
    this.#places.set(control, { x, y, isInView, since });
    return since;
  }

  /** Whether the press, or the double click that it is part of, began before this was drawn. */
  #isLeftOver(press: Press): boolean {
    return press.seriesBegan <= this.#shown;
  }

  #judge(click: MouseEvent): void {
    // A screen reader or a switch clicks with no press.
    const press = current ?? { began: click.timeStamp, seriesBegan: click.timeStamp };
    const control = controlOf(click);
    const isRepeat = press.seriesBegan < press.began || click.detail > 1;
    const isStray = this.#isLeftOver(press) || (control !== null && isRepeat);
    const isTooSoon = !isStray && control !== null && this.#isTooSoon(control, press);
    if (!isStray && !isTooSoon) return;
    click.preventDefault();
    click.stopPropagation();
    if (!isTooSoon) return;
    // Hammering on a key must not get through by outlasting the wait.
    if (current && !press.point) this.#keysWaitFrom = press.began;
    this.#onTooSoon();
  }

  #isTooSoon(control: Element, { began, point }: Press): boolean {
    if (!this.#places.has(control)) return false;
    // The focus follows a control that moves, so moving matters only to a pointer.
    const changed = point ? this.#stillSince(control) : this.#keysWaitFrom;
    return began - Math.max(this.#shown, changed) < SETTLING;
  }
}
