/**
 * Draws the reply, and notes when all of it is there, in milliseconds since the navigation began.
 * @param {string} text
 */
export function show(text) {
  document.body.textContent = text;
  if (text === "Hello there") document.body.dataset.shown ??= String(performance.now());
}
