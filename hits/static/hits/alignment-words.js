// A sentence as a list of words to select from. Offsets count code points, as Python does.

const spaces = (characters) => !characters.join("").trim();

// Words and punctuation marks as [start, end). `cuts` split further, as "didn't" into "did" and "n't".
function tokenise(text, cuts) {
  const tokens = [];
  let offset = 0;
  for (const { segment } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
    let start = offset;
    let piece = [];
    const close = () => {
      if (!spaces(piece)) tokens.push([start, offset]);
      [start, piece] = [offset, []];
    };
    for (const character of segment) {
      if (cuts.has(offset)) close();
      // Python counts these as spaces too, and refuses a span of nothing else.
      piece.push(/[\x1c-\x1f\x85]/.test(character) ? " " : character);
      offset += 1;
    }
    close();
  }
  return tokens;
}

export function wordPicker(box, text, cuts, onClear) {
  const characters = Array.from(text);
  const tokens = tokenise(text, cuts);
  const words = tokens.map(([start, end], index) => {
    const word = document.createElement("span");
    word.setAttribute("role", "option");
    word.setAttribute("aria-selected", "false");
    word.tabIndex = index ? -1 : 0;
    word.dataset.start = start;
    word.dataset.end = end;
    word.textContent = characters.slice(start, end).join("");
    box.append(characters.slice(index ? tokens[index - 1][1] : start, start).join(""), word);
    return word;
  });
  let current = 0;
  let drag = null;
  let stretch = null; // as `drag`, for Shift with the arrows

  const selected = (index) => words[index].getAttribute("aria-selected") === "true";
  const covers = (ranges, index) => ranges.some(([start, end]) => start < tokens[index][1] && tokens[index][0] < end);
  const select = (ranges) => words.forEach((word, index) => word.setAttribute("aria-selected", covers(ranges, index)));

  function move(index) {
    words[current].tabIndex = -1;
    current = Math.max(0, Math.min(words.length - 1, index));
    words[current].tabIndex = 0;
    words[current].focus();
  }

  function paint(from, to, on) {
    words.slice(Math.min(from, to), Math.max(from, to) + 1).forEach((word) => word.setAttribute("aria-selected", on));
  }

  const runFrom = (from, on) => ({ from, on, before: words.map((_, index) => selected(index)) });

  // Words that the run no longer reaches go back to what they were.
  function reach({ from, on, before }, to) {
    words.forEach((word, index) => word.setAttribute("aria-selected", before[index]));
    paint(from, to, on);
  }

  // A tap sends mouse events too, while a swipe does not, so the page still scrolls on a phone.
  box.addEventListener("mousedown", (event) => {
    const index = words.indexOf(event.target);
    if (index < 0 || event.button) return;
    event.preventDefault();
    stretch = null;
    drag = runFrom(event.shiftKey ? current : index, event.shiftKey || !selected(index));
    reach(drag, index);
    move(index);
  });
  box.addEventListener("mouseover", (event) => {
    const index = words.indexOf(event.target);
    if (drag && event.buttons === 1 && index >= 0) reach(drag, index);
  });
  // Screen readers and voice control may click without pressing a button.
  box.addEventListener("click", (event) => {
    const index = words.indexOf(event.target);
    if (index >= 0 && !drag) paint(index, index, !selected(index));
  });
  document.addEventListener("click", () => (drag = null));
  box.addEventListener("focusin", (event) => {
    if (words.includes(event.target)) move(words.indexOf(event.target));
  });

  box.addEventListener("focusout", (event) => box.contains(event.relatedTarget) || (stretch = null));

  box.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const right = getComputedStyle(box).direction === "rtl" ? -1 : 1;
    const steps = { ArrowRight: right, ArrowLeft: -right, ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };
    if (event.key !== "Shift") {
      stretch = event.shiftKey && event.key in steps ? stretch ?? runFrom(current, true) : null;
    }
    if (event.key in steps) {
      move(current + steps[event.key]);
      if (stretch) reach(stretch, current);
    } else if (event.key === " " || event.key === "Enter") paint(current, current, !selected(current));
    else if (event.key === "Escape") onClear();
    else return;
    event.preventDefault();
  });

  return {
    select,
    focus: () => words.length && move(current),
    highlight: (name, ranges) => words.forEach((word, index) => word.classList.toggle(name, covers(ranges, index))),
    ranges() {
      const ranges = [];
      tokens.forEach(([start, end], index) => {
        if (!selected(index)) return;
        if (index && selected(index - 1)) ranges.at(-1)[1] = end;
        else ranges.push([start, end]);
      });
      return ranges;
    },
  };
}
