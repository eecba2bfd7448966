/** `light-dark()` follows the page's `color-scheme`, so the card is dark only on a dark page. */
export const STYLE = `
:host {
  --_surface: var(--countersign-surface, light-dark(#fffaf0, #2a2822));
  --_field: var(--countersign-field, light-dark(#ffffff, #1b1d21));
  --_text: var(--countersign-text, light-dark(#1d2129, #eceae4));
  --_quiet: var(--countersign-quiet, light-dark(#5b606b, #adb1ba));
  --_line: var(--countersign-line, light-dark(#d3cdbf, #4b4d52));
  --_accent: var(--countersign-accent, light-dark(#1c4f9c, #8db8ff));
  --_on-accent: var(--countersign-on-accent, light-dark(#ffffff, #10141c));
  --_attention: var(--countersign-attention, light-dark(#875800, #f0c36a));
  --_good: var(--countersign-good, light-dark(#1b6e45, #74d3a1));
  --_bad: var(--countersign-bad, light-dark(#a82c24, #ff9b92));
  --_radius: var(--countersign-radius, 0.55em);
  --_mono: var(--countersign-mono, ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace);
  display: block;
  min-width: 0;
  max-width: 100%;
  container-type: inline-size;
  contain-intrinsic-inline-size: 30em;
}
:host([hidden]) { display: none; }
* { box-sizing: border-box; margin: 0; min-width: 0; }
:focus-visible { outline: 2px solid var(--_accent); outline-offset: 2px; }

[part~="card"] {
  position: relative;
  display: grid;
  gap: 0.65em;
  padding: 0.9em 1.1em 1.3em;
  border: 1px solid color-mix(in srgb, var(--_attention) 55%, var(--_surface));
  border-radius: calc(var(--_radius) * 1.6);
  background: var(--_surface);
  color: var(--_text);
  line-height: 1.4;
  overflow-wrap: anywhere;
  text-align: start;
  text-transform: none;
}
[part~="card"]:focus-visible { outline-color: var(--_attention); outline-offset: -1px; }
[part~="header"] { display: flex; justify-content: space-between; gap: 1em; font-size: 0.8em; }
[part~="waiting"] { flex: none; color: var(--_attention); font-weight: 600; }
[part~="title"] { color: var(--_quiet); font-family: var(--_mono); }
[part~="question"] { font-size: 1.125em; font-weight: 650; }
[part~="note"], [part~="name"], [part~="hint"], [part~="facts"] { color: var(--_quiet); font-size: 0.8em; }
[part~="facts"] { display: grid; grid-template-columns: auto 1fr; gap: 0.15em 0.8em; }
[part~="facts"] dd { color: var(--_text); }
[part~="hidden"] { border-radius: 0.2em; background: var(--_attention); color: var(--_surface); }
[dir] { unicode-bidi: isolate; }
/* Every space takes room, even where a line wraps. */
[dir], bdi { white-space: break-spaces; }
/* A pile of combining marks must not draw over its neighbours. */
dd, dt, li, [part~="question"], [part~="title"], [part~="hint"], [part~="label"] { overflow: clip; }

[part~="arguments"], form, .stack { display: grid; gap: 0.55em; }
[part~="arguments"], [part~="input"] { padding: 0.5em 0.7em; border-radius: var(--_radius); }
[part~="arguments"] { background: color-mix(in srgb, var(--_text) 6%, transparent); }
[part~="value"] { direction: ltr; font: 0.875em/1.45 var(--_mono); }
q { quotes: '"' '"'; }
q::before, q::after { color: var(--_quiet); }
ol { padding: 0; counter-reset: line; list-style: none; }
ol li { display: flex; gap: 1ch; counter-increment: line; }
ol li::before { content: counter(line); flex: none; min-width: 3ch; padding-inline-end: 1ch; border-inline-end: 1px solid; color: var(--_quiet); text-align: end; }

[part~="preview"] { padding: 0; color: var(--_quiet); font-size: 0.875em; list-style: none; }
[part~="line"] { display: flex; }
[part~="line"][part~="note"] { font-size: inherit; }
[part~="added"], [part~="removed"], [part~="unchanged"] { direction: ltr; font-family: var(--_mono); }
[part~="added"] { color: var(--_good); }
[part~="removed"] { color: var(--_bad); }
[part~="warning"] { color: var(--_attention); font-weight: 600; }
.sign { flex: none; width: 2ch; }
[part~="note"] .sign { display: none; }
[part~="added"] .sign::before { content: "+"; }
[part~="removed"] .sign::before { content: "−"; }
[part~="warning"] .sign::before { content: "!"; }

[part~="field"] { display: grid; gap: 0.2em; padding: 0; border: 0; }
legend { padding: 0 0 0.2em; }
[part~="label"], [part~="hint"] { display: block; }
[part~="label"] { font-size: 0.875em; font-weight: 600; }
/* Any smaller, and a phone zooms in on the field. */
[part~="input"] { width: 100%; border: 1px solid var(--_quiet); background: var(--_field); color: inherit; font: inherit; font-size: max(1em, 16px); }
textarea { field-sizing: content; resize: vertical; }
[aria-invalid] { border-color: var(--_bad); outline-color: var(--_bad); }
[part~="option"] { display: flex; align-items: baseline; gap: 0.55em; padding: 0.2em 0; }
[part~="option"] input { flex: none; accent-color: var(--_accent); }
[part~="problem"] { color: var(--_bad); font-size: 0.875em; }
[part~="problem"]:empty { position: absolute; }
[part~="problem"] :is(p, details) { color: var(--_quiet); }
summary { width: fit-content; cursor: pointer; }

[part~="actions"] { display: flex; flex-wrap: wrap; gap: 0.5em; scroll-margin: 1.5em; }
[part~="button"] {
  min-height: 2.5em;
  padding: 0.5em 1em;
  border: 1px solid var(--_line);
  border-radius: var(--_radius);
  background: var(--_field);
  color: inherit;
  font: inherit;
  font-weight: 500;
  text-align: center;
  text-decoration: none;
  cursor: pointer;
  touch-action: manipulation;
  transition: opacity 0.15s;
}
[part~="button"]:hover { border-color: var(--_quiet); }
[part~="button"][part~="primary"] { border-color: var(--_accent); background: var(--_accent); color: var(--_on-accent); }
[part~="deny"], [part~="fail"] { color: var(--_bad); }
[part~="button"][part~="link"] { padding-inline: 0.2em; border: 0; background: none; color: var(--_quiet); font-size: 0.875em; text-decoration: underline; }
[part~="cancel"] { margin-inline-start: auto; }
[part~="json"] { justify-self: start; min-height: 1.75em; padding-block: 0; }
[aria-disabled], [aria-busy] [part~="button"] { opacity: 0.5; cursor: default; }
/* It lies in the card's padding, since a line that appeared would move the buttons. */
[part~="too-soon"] { position: absolute; inset: auto 1.45em 0.15em; color: var(--_attention); font-size: 0.75em; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }

@container (width < 28em) {
  [part~="card"] { padding-inline: 0.8em; }
  [part~="actions"] > * { flex: 1 1 auto; min-height: 2.75em; padding-inline: 0.7em; }
  [part~="actions"] > [part~="primary"] { flex-basis: 45%; }
}
@media (prefers-reduced-motion) { [part~="button"] { transition: none; } }
`;
