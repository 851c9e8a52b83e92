// The open article: its rows, the one that is chosen, and that row's words in the text.
import {ask} from "./curator.js";

const list = () => document.querySelector("#decisions");
const rows = () => [...list().children];
const rowOf = concept => rows().find(row => row.dataset.concept === concept);

export const chosen = () => list().querySelector("[aria-current]");
export const openArticle = () => ({pmid: Number(list().dataset.pmid), unless_after: Number(list().dataset.latest)});

export function choose(row) {
  chosen()?.removeAttribute("aria-current");
  row?.setAttribute("aria-current", "true");
  const words = JSON.parse(row?.dataset.words ?? "[]");
  for (const mark of document.querySelectorAll("#text mark")) mark.classList.toggle("evidence", words.includes(mark.textContent));
}

// The chosen row stays if the concept has none.
export function returnTo(concept) {
  const row = rowOf(concept);
  if (!row) return;
  choose(row);
  row.scrollIntoView({block: "nearest"});
}

export function move(step) {
  returnTo(rows()[rows().indexOf(chosen()) + step]?.dataset.concept);
}

// Replaces the page's live parts with those at this address. An article's rows keep their places while it is open.
export async function show(address) {
  const answer = await ask(address);
  if (!answer.ok) throw new Error(`The article cannot be shown: the server answered ${answer.status}.`);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  const isSame = fresh.querySelector("#decisions").dataset.pmid === list().dataset.pmid;
  const order = isSame ? rows().map(row => row.dataset.concept) : [];
  const concept = isSame ? chosen()?.dataset.concept : undefined;
  const scrolled = isSame ? list().scrollTop : 0;
  for (const part of fresh.querySelectorAll("[data-live]")) document.getElementById(part.id).replaceWith(part);
  list().append(...order.map(rowOf).filter(Boolean));
  choose(rowOf(concept) ?? rows()[0]);
  list().scrollTop = scrolled;
}
