// Completes the search box. Without it the box still works, through the page that shows the choice.
const box = document.querySelector("header input");
const list = document.querySelector("#completions");
const filters = [...new FormData(box.form)].filter(([name]) => name !== box.name);
let chosen = -1;

function show(found) {
  chosen = -1;
  list.replaceChildren(...found.map((entry, at) => {
    const option = document.createElement("a");
    const name = document.createElement("b");
    name.textContent = entry.name;
    option.append(name, " ", entry.about);
    Object.assign(option, {href: entry.page, id: `option-${at}`, role: "option", tabIndex: -1});
    option.search = new URLSearchParams(filters.filter(([name]) => name !== entry.filter));
    return option;
  }));
  list.hidden = !found.length;
  box.ariaExpanded = !list.hidden;
  box.removeAttribute("aria-activedescendant");
}

box.addEventListener("input", async () => {
  const typed = box.value;
  const answer = await fetch(`/api/complete?q=${encodeURIComponent(typed)}`);
  const found = answer.ok ? await answer.json() : [];
  if (typed === box.value) show(found);
});

box.addEventListener("keydown", event => {
  const options = [...list.children];
  const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
  if (step && options.length) {
    chosen = ((chosen < 0 && step < 0 ? 0 : chosen) + step + options.length) % options.length;
    options.forEach((option, at) => option.ariaSelected = at === chosen);
    box.setAttribute("aria-activedescendant", options[chosen].id);
  } else if (event.key === "Enter" && chosen >= 0) {
    options[chosen].click();
  } else if (event.key === "Escape" && options.length) {
    show([]);
  } else {
    return;
  }
  event.preventDefault();
});

list.addEventListener("mousedown", event => event.preventDefault());  // keeps the box's focus, and so the list
box.addEventListener("blur", () => show([]));
