// What makes the page hard to use on a phone, as a list of sentences.
(() => {
  const faults = new Set();
  const name = (element) => `<${element.localName}> ${(element.innerText || element.name || "").trim().slice(0, 40)}`;
  const isShown = (element) => {
    for (let each = element; each; each = each.parentElement) {
      if (getComputedStyle(each).clipPath !== "none") return false; // for screen readers only
    }
    return element.checkVisibility({ visibilityProperty: true });
  };
  const main = document.querySelector(".wb, #content") ?? document.body;
  const width = document.documentElement.clientWidth;

  for (let each = main; each; each = each.parentElement) {
    const scrolls = each === document.documentElement || getComputedStyle(each).overflowX !== "visible";
    if (scrolls && each.scrollWidth > each.clientWidth + 1) faults.add("The page scrolls sideways.");
  }

  const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let text; (text = texts.nextNode());) {
    const parent = text.parentElement;
    if (!/\d/.test(text.data) || parent.closest("textarea, select, script, pre") || !isShown(parent)) continue;
    let [left, right] = [0, width];
    for (let each = parent; each; each = each.parentElement) {
      if (getComputedStyle(each).overflowX === "visible" && !each.matches("td, th")) continue;
      const box = each.getBoundingClientRect();
      [left, right] = [Math.max(left, box.left), Math.min(right, box.right)];
    }
    for (const number of text.data.matchAll(/(?<!\S*[\p{L}/]\S*)\d+([.,]\d+)*(?!\S*\p{L})/gu)) {
      range.setStart(text, number.index);
      range.setEnd(text, number.index + number[0].length);
      const [box, second] = [...range.getClientRects()].filter((piece) => piece.width);
      if (box && (box.left < left - 1 || box.right > right + 1 || (second && second.top > box.top))) {
        faults.add(`A number is cut or out of sight in ${name(parent)}`);
      }
    }
  }

  // WCAG 2.2 asks for 24 px. A link in running text is exempt there too.
  for (const control of main.querySelectorAll("button, .button, input, select, textarea, summary, nav a")) {
    if (!isShown(control)) continue;
    const box = control.getBoundingClientRect();
    const isTick = control.matches("[type=checkbox], [type=radio]");
    const least = isTick || !control.closest(".wb") ? 24 : 32;
    const targets = [control, ...(isTick ? control.labels : [])].map((each) => each.getBoundingClientRect());
    if (targets.every((each) => Math.min(each.width, each.height) < least - .5)) {
      faults.add(`${name(control)} is too small to tap.`);
    }
    if (box.right > width + 1 && !control.closest(".tabs")) faults.add(`${name(control)} is out of sight.`);
  }

  const tabs = document.querySelector(".wb > .tabs");
  const current = tabs?.querySelector("[aria-current]")?.getBoundingClientRect();
  if (tabs && tabs.getBoundingClientRect().bottom + scrollY > innerHeight / 2) faults.add("The tabs leave no room.");
  if (current && (current.left < 0 || current.right > width)) faults.add("The current tab is out of sight.");
  return [...faults];
});
