// Keys and buttons for the queue and the article page. Each decision is a call of the API.
import {SignedOut, call, forgetToken, hasToken, keepToken} from "./curator.js";
import {choose, chosen, move, openArticle, returnTo, show} from "./desk.js";

const byId = id => document.getElementById(id);
const desk = byId("desk"), note = byId("note");
const isQueue = "queue" in desk.dataset;
const made = [];  // on this page, for undoing
const passed = [];
let line = Promise.resolve();
let queueSpecies = null;  // if it has just one
let failures = 0;
let isTurning = false;  // to another article, which the curator cannot have read yet

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const hasArticle = () => !isTurning && !byId("open-article")?.hidden;
const showArticle = pmid => show(isQueue ? `/curate/${pmid}${location.search}` : location.href);

// Steps run in the order of the keys. Those that wait behind a failure are dropped, so that it is not passed over.
// If a step fails, the row of its `concept` is chosen again, so that the same key repeats it.
function inTurn(step, concept) {
  const failuresBefore = failures;
  line = line.then(async () => {
    if (failures !== failuresBefore) return;
    byId("failure").hidden = true;
    await step().catch(error => fail(error, concept));
  });
}

async function fail(error, concept) {
  Object.assign(byId("failure"), {textContent: error.message, hidden: false});
  byId("done").textContent = "";
  if (error instanceof SignedOut) signOut();
  else if (openArticle().pmid) await showArticle(openArticle().pmid).catch(() => {});
  returnTo(concept);
  failures += 1;
  isTurning = false;
}

function turn(step) {
  isTurning = true;
  inTurn(async () => {
    await step();
    isTurning = false;
  });
}

const askForNext = () => call(`next${location.search}`, {skip: passed});

function showCounts({unseen, second_looks}) {
  const again = second_looks ? `, and ${second_looks} to look at again` : "";
  byId("waiting").textContent = counted(unseen, "unseen article") + again;
}

async function openNext() {
  const {pmid, unseen, second_looks, species} = await askForNext();
  queueSpecies = species;
  if (pmid) await showArticle(pmid);
  showCounts({unseen, second_looks});
  byId("empty").textContent = unseen || second_looks
    ? "You have passed over those that are left, or other curators have them open. Reload the page to look again."
    : "Nothing is waiting in this queue.";
  setOpen(Boolean(pmid));
}

function setOpen(isOpen) {
  byId("open-article").hidden = !isOpen;
  byId("empty").hidden = isOpen;
  if (desk.getBoundingClientRect().top < 0) desk.scrollIntoView();
}

function takeNote() {
  const text = note.value;
  note.value = "";
  return text;
}

async function record(action, decision) {
  const correction = await call(action, decision).catch(error => {
    note.value ||= decision.note;
    throw error;
  });
  made.push(correction);
  confirm(correction);
}

// The summary of a name's correction starts with the name, whose letter case matters.
function confirm({summary, action, covered_name}) {
  const isOfName = covered_name && action !== "undo";
  byId("done").textContent = isOfName ? `In all articles, ${summary}.` : `${summary[0].toUpperCase()}${summary.slice(1)}.`;
}

function decide(action, more = {}) {
  const row = chosen();
  if (!row) return;
  const decision = {...openArticle(), concept: row.dataset.concept, type: row.dataset.type, note: takeNote(), ...more};
  move(1);
  inTurn(async () => {
    await record(action, decision);
    await showArticle(decision.pmid);
  }, decision.concept);
}

function undo(correction) {
  const text = takeNote();
  turn(async () => {
    const id = correction ?? made.pop()?.correction;
    if (!id) throw new Error("You have decided nothing on this page that could be undone.");
    const [undoing] = await call("undo", {ids: [id], note: text});
    if (correction) made.splice(0, made.length, ...made.filter(one => one.correction !== id));
    await showArticle(undoing.pmid ?? openArticle().pmid);
    if (isQueue) setOpen(true);
    returnTo(undoing.id);
    if (isQueue && !undoing.id) showCounts(await askForNext());
    confirm(undoing);
  });
}

function markSeen() {
  const sighting = {pmid: openArticle().pmid, species: queueSpecies ?? "", note: takeNote()};
  turn(async () => {
    await record("seen", sighting);
    await (isQueue ? openNext() : showArticle(sighting.pmid));
  });
}

function pass() {
  const {pmid} = openArticle(), unsaved = takeNote();
  passed.push(pmid);
  turn(async () => {
    await openNext();
    byId("done").textContent = `Passed over PMID ${pmid}.${unsaved && ` Your note “${unsaved}” was not saved.`}`;
  });
}

// `submit` takes the form's values, and may return a question that the curator answers by submitting again.
function openDialog(action, subject, values, submit) {
  const dialog = byId(`${action}-dialog`), form = dialog.querySelector("form");
  const message = form.querySelector("[role=alert]"), button = form.querySelector("button");
  const label = button.dataset.label ??= button.textContent;
  let isConfirmed = false;
  form.oninput = () => {
    isConfirmed = false;
    button.textContent = label;
    message.textContent = "";
  };
  form.onsubmit = event => {
    event.preventDefault();
    const given = Object.fromEntries(new FormData(form)), wasConfirmed = isConfirmed;
    inTurn(async () => {
      if (!dialog.open) return;
      try {
        message.textContent = await submit(given, wasConfirmed) ?? "";
      } catch (error) {
        if (error instanceof SignedOut) throw error;
        message.textContent = error.message;
        return;
      }
      isConfirmed = Boolean(message.textContent);
      if (isConfirmed) return void (button.textContent = "Apply");
      await showArticle(openArticle().pmid);
      dialog.close();
    });
  };
  form.reset();
  form.oninput();
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  dialog.querySelector(".subject").textContent = subject;
  dialog.showModal();
  form.elements[0].select();
}

// A species applies to genes alone, and the queue's own is the likeliest.
const forType = (type, given) => ({...given, type, species: type === "gene" ? given.species : ""});

function askToAdd() {
  const words = String(getSelection()).trim(), article = openArticle();
  openDialog("add", "", {concept: words, words}, given =>
    record("add", {...article, ...forType(given.type, given), words: [given.words], note: takeNote()}));
}

function askToReplace({concept, type, name}) {
  const article = openArticle();
  openDialog("replace", name, {}, given => record("replace", {...article, concept, ...forType(type, given), note: takeNote()}));
}

function askOfName({concept, type, name, words}) {
  openDialog("name", name, {name: JSON.parse(words)[0] ?? ""}, async (given, isConfirmed) => {
    const covered = {concept, ...forType(type, given), ...(!given.replacement && {species: ""})};
    if (isConfirmed) return record("name", {...covered, note: takeNote()});
    const {articles} = await call(`name?${new URLSearchParams(covered)}`);
    return `This changes ${counted(articles, "article")} now, and applies to all that come later.`;
  });
}

function signOut() {
  forgetToken();
  desk.querySelector("dialog[open]")?.close();
  desk.hidden = true;
  byId("sign-in").hidden = false;
  byId("sign-in").elements[0].focus();
  document.body.classList.remove("signed-in");
}

async function signIn() {
  byId("curator").textContent = (await call("curator")).curator;
  byId("sign-in").hidden = true;
  desk.hidden = false;
  document.body.classList.add("signed-in");
  document.activeElement.blur();
  if (isQueue) await openNext();
  else choose(byId("decisions").firstElementChild);
}

const ON_ARTICLE = {
  accept: () => decide("accept"),
  reject: () => decide("reject"),
  ortholog: button => decide("replace", {replacement: button.dataset.replacement}),
  replace: () => askToReplace(chosen().dataset),
  name: () => askOfName(chosen().dataset),
  add: askToAdd,
  seen: markSeen,
  pass,
  choose: button => choose(button.closest("li")),
  "undo-this": button => undo(Number(button.dataset.correction)),
};
const AT_ANY_TIME = {undo: () => undo(), close: button => button.closest("dialog").close(), "sign-out": signOut};

function press(button) {
  const {action} = button.dataset;
  (AT_ANY_TIME[action] ?? (hasArticle() ? ON_ARTICLE[action] : null))?.(button);
}

document.addEventListener("click", event => {
  const button = event.target.closest("[data-action]");
  if (button) press(button);
});

document.addEventListener("keydown", event => {
  if (event.target === note && ["Enter", "Escape"].includes(event.key)) return note.blur();
  const isTyping = event.target.closest("input, textarea, select") || desk.querySelector("dialog[open]");
  if (isTyping || desk.hidden || desk.closest("details")?.open === false) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const selector = `[aria-keyshortcuts="${CSS.escape(event.key)}"]`;
  const control = chosen()?.querySelector(selector) ?? desk.querySelector(`:scope > .tools ${selector}`);
  const step = {j: 1, k: -1}[event.key];
  if (step) move(step);
  else if (control === note) note.focus();
  else if (control && !event.repeat) press(control);
  else return;
  event.preventDefault();
});

byId("sign-in").addEventListener("submit", event => {
  event.preventDefault();
  keepToken(event.target.elements[0].value);
  event.target.reset();
  turn(signIn);
});

if (hasToken()) turn(signIn);
else signOut();
