// Shows, on any page, what waits in the outbox, and the question that a queue has stopped at.
import * as outbox from "./outbox.js";
import * as outboxStore from "./outbox_store.js";
import * as server from "./server.js";

const panel = document.getElementById("outbox");
const decision = document.getElementById("decision");
const main = document.getElementById("main");
// Only the scoreboard has this.
const here = document.getElementById("board")?.dataset.game;
const part = (name) => panel.querySelector(`template[data-part=${name}]`).content.cloneNode(true);
const withText = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
const isTyped = (item) => outbox.isHand(item) || outbox.isReport(item);
let asked, askedGame, hiddenKey, listed = [];

function questionOf(game) {
  const question = outbox.questions.get(game);
  return question && outbox.isSame(outbox.queue(game)[0], question.item) ? question : null;
}

// A question is put on its game's scoreboard, unless it needs none or this phone has lost the game.
function canAskHere(game) {
  const question = questionOf(game);
  if (!question) return false;
  return game === here || question.reply.status === 404 || !isTyped(question.item);
}

// A hand or a figure is changed, or removed, in the scoreboard's form.
const hasForm = (item) => isTyped(item) && document.querySelector(outbox.isHand(item) ? "#board #save" : "#report");

const wordsOf = ({ figures, hand }) => [
  ...(hand ? [withText("b", panel.dataset.hand.replace("{}", hand))] : []),
  ...figures.map((text) => withText("bdi", text)),
];

function rowOf({ game, item }) {
  const row = document.createElement("li");
  row.appendChild(document.createElement("p")).append(...wordsOf(item));
  if (game === here && hasForm(item)) {
    row.append(part("change"));
  } else if (game === here || item.ahead || !isTyped(item)) {
    row.append(part("remove"));
  }
  if (game !== here && game !== askedGame && item === listed.find((each) => each.game === game).item) {
    row.append(part(questionOf(game) ? "decide" : "open"));
    row.querySelector("a").href = server.boardOf(item);
  }
  return row;
}

function ask({ reply, item }) {
  // A whole page cannot be shown here, but its faults can.
  const isPage = reply.html.querySelector("main");
  decision.replaceChildren(...(isPage?.cloneNode(true).querySelectorAll("h1, .error:not([hidden])") ?? [reply.html.cloneNode(true)]));
  if (!decision.querySelector("[data-discard], form")) {
    decision.append(part("retry"));
    if (!isPage) decision.querySelector("[data-open]").remove();
  }
  if (!hasForm(item)) decision.querySelector("[data-change]")?.remove();
  decision.querySelector("[data-waiting]")?.append(...wordsOf(item));
  main.prepend(decision);
  decision.hidden = false;
  decision.focus();
}

function draw({ detail } = {}) {
  askedGame = [here, ...outbox.games()].find(canAskHere);
  const question = questionOf(askedGame);
  if (question && question !== asked) ask(question);
  decision.hidden = !(asked = question);

  listed = outbox.games().flatMap((game) => outbox.items(game).filter(({ key, figures }) => figures && key !== hiddenKey).map((item) => ({ game, item })));
  // Each try at sending draws it again, and must not take a button from under a finger.
  const list = document.createElement("ul");
  list.append(...listed.map(rowOf));
  if (!list.isEqualNode(panel.querySelector("ul"))) panel.querySelector("ul").replaceWith(list);
  const notes = [
    outboxStore.isKept() ? "kept" : "unkept",
    listed.some(({ item }) => outbox.isReport(item) && !item.ahead) && !question && "figure",
    listed.some(({ item }) => item.ahead) && "ahead",
  ];
  panel.querySelector("[data-notes]").replaceChildren(...(listed.length ? notes.filter(Boolean).map(part) : []));
  // Under the scoreboard it moves nothing. Anywhere else it must be seen.
  const onTop = listed.some(({ game }) => game !== here);
  if (onTop && panel.hidden) main.prepend(...(question ? [decision] : []), panel);
  panel.hidden = !listed.length;
  const error = panel.querySelector("[role=alert]");
  if (detail || panel.hidden) error.textContent = detail?.error ?? "";
  const isNew = error.hidden && error.textContent;
  error.hidden = !error.classList.toggle("error", !!error.textContent);
  if (isNew) panel.scrollIntoView({ block: "nearest" });
}

const mend = (item) => document.dispatchEvent(new CustomEvent("outbox:mend", { detail: item }));

// Takes a refused form out of the outbox, to be mended on its own page. Where the outbox was
// answered with a fragment, that page has to be asked for.
async function openForm(game, { item, reply, body }) {
  outbox.pause(game);
  const page = reply.html.querySelector("main") ? reply : await server.post(item.url, body, { wholePage: true });
  if (!server.isAnswer(page)) return outbox.pause(null);
  await outbox.finish(game, [item]);
  server.isSaved(page) ? server.follow(page, item.url) : server.showPage(page, item.url);
}

panel.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const { game, item } = listed[[...panel.querySelectorAll("li")].indexOf(target.closest("li"))];
  target.matches("[data-change]") ? mend(item) : outbox.remove(game, item);
});
decision.addEventListener("submit", (event) => {
  if (event.target.matches(".offer")) return;
  event.preventDefault();
  if (outbox.questions.has(askedGame)) outbox.answer(askedGame, event.target, event.submitter);
});
decision.addEventListener("click", async (event) => {
  const [game, question] = [askedGame, asked];
  const { item, done } = question;
  const tapped = (name) => event.target.closest(`[data-${name}]`);
  if (tapped("retry")) outbox.askAgain(game);
  if (tapped("change")) mend(item);
  if (tapped("open")) openForm(game, question);
  if (!tapped("discard")) return;
  event.preventDefault();
  await outbox.finish(game, done, Number(decision.querySelector("[data-rival]")?.dataset.rival ?? 0));
  outbox.send();
});
document.addEventListener("outbox:changed", draw);
document.addEventListener("board:shown", () => draw());
document.addEventListener("outbox:added", () => panel.scrollIntoView({ block: "nearest" }));

// A hand that has only just been saved still stands in its form.
export function leaveOut(key) {
  hiddenKey = key;
  draw();
}
