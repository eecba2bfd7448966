// What the card offers at each step, for the choices that its question has.

import type { Card, Choice } from "../generated.js";
import { answerForm, isBlank } from "./answer-form.js";
import { type Child, element } from "./dom.js";
import { editForm } from "./edit-form.js";
import { type Field, field, option } from "./field.js";
import { exact, plain } from "./text.js";
import type { CardWords } from "./words.js";

/** An interrupt, or an object that passes these calls on to one, as from another process. */
export interface CardInterrupt {
  readonly card: Card;
  resolveInterrupt(...decision: never): Promise<unknown>;
  cancel(): Promise<unknown>;
  deny?(reason?: string): Promise<unknown>;
  fail?(message: string): Promise<unknown>;
}

export type StepName = "ask" | "always" | "edit" | "answer" | "deny" | "fail";

export interface Step {
  readonly form?: Child;
  /** Enter in a field presses the first. */
  readonly actions: readonly Action[];
}

export type Action = { readonly part: string; readonly label: string } & (
  | { readonly decide: (interrupt: Methods) => Promise<unknown> | undefined }
  | { readonly show: StepName }
  | { readonly href: string }
);

/** The card's `choices` say which of these fit. */
export interface Methods extends Omit<CardInterrupt, "resolveInterrupt"> {
  resolveInterrupt(value?: unknown, options?: object): Promise<unknown>;
}

export function stepOf(name: StepName, card: Card, words: CardWords): Step {
  if (name === "ask") return ask(card, words);
  const { form, actions } = { always, edit, answer, deny, fail }[name](card, words);
  return { form, actions: [...actions, { part: "back", label: words.back, show: "ask" }] };
}

function ask(card: Card, words: CardWords): Step {
  const { kind, choices } = card;
  const isAgent = kind === "agent";
  const hasFields = choices.includes("answer") && !isBlank(card.form);
  // A form is shown at once, unless a plain yes will do.
  const showsForm = choices.includes("approve")
    ? hasFields && !isAgent
    : choices.includes("answer");
  const { form, actions } = showsForm ? answer(card, words) : { form: undefined, actions: [] };

  const offers: Record<Choice, Action | false> = {
    approve: !showsForm && {
      part: "primary approve",
      label: isAgent ? words.yes : kind === "elicitation" ? words.accept : words.allow,
      decide: (it) => (kind === "elicitation" ? it.resolveInterrupt() : it.resolveInterrupt(true)),
    },
    always: { part: "always", label: words.always, show: "always" },
    edit: { part: "edit", label: words.edit, show: "edit" },
    answer: hasFields && !showsForm && { part: "answer", label: words.answer, show: "answer" },
    fail: { part: "fail", label: words.fail, show: "fail" },
    deny: isAgent
      ? { part: "deny", label: words.no, decide: (it) => it.resolveInterrupt(false) }
      : kind === "elicitation"
        ? { part: "deny", label: words.decline, decide: (it) => it.deny?.() }
        : { part: "deny", label: words.deny, show: "deny" },
    cancel: { part: "link cancel", label: words.dismiss, decide: (it) => it.cancel() },
  };
  const offered = choices.flatMap((choice) => offers[choice] || []);
  return { form, actions: [...actions, ...link(card, words), ...offered] };
}

/** Only a web address with nothing hidden in it is a link. Its label has the real host. */
function link({ url }: Card, words: CardWords): Action[] {
  if (!url || url.some((span) => span.hidden) || !URL.canParse(plain(url))) return [];
  const { href, host, protocol } = new URL(plain(url));
  const isWeb = protocol === "https:" || protocol === "http:";
  return isWeb ? [{ part: "open", label: `${words.open} ${host}`, href }] : [];
}

function always({ suggestion }: Card, words: CardWords): Step {
  const same = option("radio", [words.alwaysExact], false);
  const when =
    suggestion && option("radio", [`${words.alwaysWhen} `, exact(suggestion.text)], true);
  const any = option("radio", [words.alwaysAny], !when);
  const everywhere = option("checkbox", [words.alwaysEverywhere], false);
  const legend = element("legend", { part: "label" }, [words.alwaysWhich]);
  const which = element("fieldset", { part: "field" }, [legend, same.node, when?.node, any.node]);
  const decide = (it: Methods) =>
    it.resolveInterrupt(true, {
      always: everywhere.input.checked ? "everywhere" : "thread",
      exactArgs: same.input.checked,
      condition: when?.input.checked ? suggestion?.condition : undefined,
    });
  return {
    form: element("div", { class: "stack" }, [which, everywhere.node]),
    actions: [{ part: "primary approve", label: words.allowAlways, decide }],
  };
}

function edit(card: Card, words: CardWords): Step {
  return submit(editForm(card, words), "primary approve", words.allowEdited, (it, editedArgs) =>
    it.resolveInterrupt(true, { editedArgs }),
  );
}

function answer(card: Card, words: CardWords): Step {
  return submit(answerForm(card.form, words), "primary approve", words.send, (it, json) =>
    it.resolveInterrupt(JSON.parse(json)),
  );
}

function deny(_: Card, words: CardWords): Step {
  const label = { name: words.reason, optional: words.optional };
  const reason = field(label, element("input", { autocomplete: "off" }), String);
  return submit(reason, "deny", words.deny, (it, text) => it.deny?.(text));
}

function fail(_: Card, words: CardWords): Step {
  const input = element("input", { autocomplete: "off", required: true });
  const message = field({ name: words.failure }, input, String);
  return submit(message, "fail", words.sendFailure, (it, text) => it.fail?.(text));
}

function submit(
  form: Field,
  part: string,
  label: string,
  send: (interrupt: Methods, typed: string) => Promise<unknown> | undefined,
): Step {
  return {
    form: form.node,
    actions: [{ part, label, decide: (it) => send(it, form.read() ?? "") }],
  };
}
