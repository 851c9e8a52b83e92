// Completes the search box. Without it the box still works, through the page that shows the choice.
const box = document.querySelector("header input");
const list = document.querySelector("#completions");
const filters = new URLSearchParams([...new FormData(box.form)].filter(([name]) => name !== box.name));
let chosen = -1;

function show(genes) {
  chosen = -1;
  list.replaceChildren(...genes.map(gene => {
    const option = document.createElement("a");
    const symbol = document.createElement("b");
    symbol.textContent = gene.symbol;
    const starts = name => name.toLowerCase().startsWith(box.value.trim().toLowerCase());
    const synonym = !starts(gene.symbol) && gene.synonyms.find(starts);
    option.append(symbol, " ", [gene.species, synonym && `also ${synonym}`, gene.name].filter(Boolean).join(" · "));
    Object.assign(option, {href: `/genes/${gene.gene_id}`, id: `option-${gene.gene_id}`, role: "option", tabIndex: -1});
    option.search = filters;
    return option;
  }));
  list.hidden = !genes.length;
  box.ariaExpanded = !list.hidden;
  box.removeAttribute("aria-activedescendant");
}

box.addEventListener("input", async () => {
  const typed = box.value;
  const answer = await fetch(`/api/genes?q=${encodeURIComponent(typed)}`);
  const genes = answer.ok ? await answer.json() : [];
  if (typed === box.value) show(genes);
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
