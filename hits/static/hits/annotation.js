// A digit chooses that point on the scale in focus, or else on the first; 1 and then 0 chooses 10.
const task = document.getElementById("task");
let afterOne = null; // the scale on which the last key chose 1

document.addEventListener("keydown", (event) => {
  const previous = afterOne;
  afterOne = null;
  if (!/^\d$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  const scale = event.target.closest(".scale") ?? task.querySelector(".scale");
  if (!scale || event.target.matches("textarea, select")) return;
  const point = scale.querySelector(`[value="${event.key === "0" && previous === scale ? 10 : event.key}"]`);
  point.click();
  point.focus();
  if (event.key === "1") afterOne = scale;
});

// In an audit, naming a fault answers no, and answering yes takes the fault back.
task.addEventListener("change", ({ target }) => {
  if (!task.elements.fault) return;
  if (target.name === "fault" && target.value) task.elements.answer.value = "no";
  if (target.name === "answer" && target.value === "yes") task.elements.fault.value = "";
});
