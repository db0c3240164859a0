// The keypad: a key presses the button that bears it.

import "./guide.js";

document.addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
  if (repeat || ctrlKey || metaKey || altKey) return;
  document.querySelector(`#dialogue [data-key="${CSS.escape(key)}"]`)?.click();
});
