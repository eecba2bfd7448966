import { type CSSProperties, type ReactElement, createElement } from "react";

import "./card.js";
import type { CardInterrupt, CardWords, CountersignCard } from "./card.js";

export type { CardInterrupt, CardWords };

export interface ApprovalCardProps {
  /** One of a snapshot's `interrupts`, of any kind. */
  interrupt: CardInterrupt;
  /** Replaces some of what the card says in its own voice. */
  words?: Partial<CardWords>;
  className?: string;
  style?: CSSProperties;
}

/** Draws an open question, and sends the person's decision. On a server it is an empty element. */
export function ApprovalCard(props: ApprovalCardProps): ReactElement {
  const { interrupt, words, className, style } = props;
  // React 18 would turn these into attributes. A new callback is called at every commit.
  const ref = (card: CountersignCard | null) => {
    if (card) Object.assign(card, { words, interrupt });
  };
  return createElement("countersign-card", { ref, class: className, style });
}
