// What this phone has saved and the server has not yet: a list for each game, sent in order from
// whichever page is open. A key makes a second try harmless. Only its owner's tap discards an item.
//
// An item is { url, fields, key, seen, at, figures, hand }, of which the last two are for showing.
// One with no `figures` is not shown. One with `ahead` is a figure that an earlier release kept for a
// later hand, and is not sent.
import * as outboxStore from "./outbox_store.js";
import * as server from "./server.js";
import * as stored from "./stored.js";

const RETRY_MS = 3000;
const LONGEST_LINE_UP = 30;
const KEYS_REMEMBERED = 100;
// By game: the server's answer that its queue is stopped at, and the item that it is about.
const questions = new Map();
let sending = false, sendAgain = false, timer, submittedHere, pausedGame;

const emit = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail, cancelable: true }));
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const games = () => Object.keys(outboxStore.state.games);
const items = (game) => outboxStore.state.games[game] ?? [];
const queue = (game) => items(game).filter(({ ahead }) => !ahead);
const hasTaken = (key) => outboxStore.state.taken.includes(key);
const isHand = ({ url }) => /\/hand$/.test(url);
// One player's own figure for the open hand.
const isReport = ({ url }) => /\/report$/.test(url);
// A hand, a buy-back or a join, which the server lines up with those of other phones.
const isPlay = (item) => isHand(item) || !!item.fields.type;
// It names its own place in the game, so it need not wait for the hands, and may free them.
const isAmendment = ({ fields }) => "digest" in fields || fields.from === "start";
const isSame = (one, other) => one?.key === other.key && one.at === other.at;
const without = (fields, names) => Object.fromEntries(Object.entries(fields).filter(([name]) => !names.test(name)));

// The state with one game's list changed. `keys` are of drafts that it now holds.
function edited(state, game, change, keys = []) {
  const games = { ...state.games, [game]: change(state.games[game] ?? []) };
  if (!games[game].length) delete games[game];
  return { games, taken: [...state.taken, ...keys].slice(-KEYS_REMEMBERED) };
}

// Its owner has changed the list or answered, so any question about it is out of date.
async function edit(game, change, keys) {
  questions.delete(game);
  await outboxStore.change((state) => edited(state, game, change, keys));
  send();
}

// An order that was agreed names its moves by their places, so it goes when those change.
const unordered = (item) => ({ ...item, fields: without(item.fields, /^(order|choice\d+)$/) });

// Puts an item in a game's list: in place of the one that `replaces` finds, or else at the end, or
// with `first` ahead of the hands. A player has one figure, so a new report drops the last.
function add(game, item, replaces = () => false, first = isAmendment(item)) {
  const added = { ...item, at: Date.now() };
  const isOutdated = (old) => isReport(item) && isReport(old) && !old.ahead;
  return edit(game, (list) => {
    const rest = list.filter((old) => !isOutdated(old));
    const replaced = rest.findIndex(replaces);
    const afterAmendments = rest.findIndex((each) => !isAmendment(each));
    if (replaced >= 0) rest[replaced] = added;
    else if (first && afterAmendments >= 0) rest.splice(afterAmendments, 0, added);
    else rest.push(added);
    return first ? rest.map(unordered) : rest;
  }, [item.key]);
}

// An item may have reached the server unheard, or have been sent by another tab. So the server is
// told of a change or a removal, and finds by the key whether it has an entry to amend.
function change(game, old, { fields, figures }) {
  return edit(game, (list) => {
    const waits = list.some((item) => isSame(item, old));
    const changed = (item) => (isSame(item, old) ? { ...item, fields: { ...fields, changed: 1 }, figures } : item);
    return (waits ? list : [old, ...list]).map(changed).map(unordered);
  });
}

function remove(game, old) {
  const renumbered = (item) => (isHand(old) && item.hand > old.hand ? { ...item, hand: item.hand - 1 } : item);
  const withdrawal = { url: `${server.boardOf(old)}/withdraw`, fields: { csrf_token: old.fields.csrf_token }, key: old.key, seen: old.seen };
  return edit(game, (list) => [
    ...(isPlay(old) ? [{ ...withdrawal, at: Date.now() }] : []),
    ...list.filter((item) => !isSame(item, old)).map(renumbered).map(unordered),
  ]);
}

function itemOf(form, button) {
  const { url, body } = server.read(form, button);
  const fields = Object.fromEntries(body);
  return { url, fields, key: fields.key, seen: Number(fields.seen) };
}

const choicesOf = (form) =>
  [...form.querySelectorAll("input:checked, .field input")].map((one) => (one.checked ? one.parentNode.innerText : one.value)).filter(Boolean);

// Any form but the scoreboard's hand.
async function addForm(game, form, button) {
  const item = itemOf(form, button);
  const onBoard = form.closest("#board, #decision");
  const title = form.dataset.title ?? (onBoard ? button : document.querySelector("h1")).innerText;
  const repeatable = "repeatable" in form.dataset;
  // Only a page with that form has its module, so there this needs no network.
  const handForm = form.id === "hand" && (await import("./hand_form.js"));
  const typed = repeatable ? choicesOf(form) : handForm ? handForm.inWords() : [];
  item.figures = [title, ...(typed.length || onBoard ? typed : [button?.innerText ?? ""])];
  let replaces = ({ key, figures }) => key === item.key && (!repeatable || `${figures}` === `${item.figures}`);
  if (item.fields.type) {
    // One form serves for each of a player's buy-backs. With no hand between them, two are one.
    item.key = newKey();
    replaces = ({ url, fields }, place, list) => url === item.url && fields.player === item.fields.player && !list.slice(place).some(isHand);
  }
  submittedHere = onBoard ? null : item.key;
  // What is offered while the queue is stopped is for the game as it stands, before what waits.
  await add(game, item, replaces, isAmendment(item) || (form.matches(".offer") && questions.has(game)));
  emit("outbox:added");
}

// These items are dealt with, unless changed since. What is behind them follows version `seen`,
// and so does a draft that was begun behind a hand.
function finish(game, done, seen = 0) {
  const follow = (later) => ({ ...later, seen: Math.max(later.seen, seen) });
  const draft = stored.onPhone.get(`draft:${game}`);
  if (draft && done.some(isHand)) stored.onPhone.set(`draft:${game}`, follow(draft));
  questions.delete(game);
  return outboxStore.change((state) => edited(state, game, (list) => list.flatMap((item) => {
    const sent = done.find((each) => isSame(each, item));
    if (sent) return `${sent.figures}` === `${item.figures}` ? [] : item;
    return isPlay(item) ? follow(item) : item;
  })));
}

// The question was answered with this form.
function answer(game, form, button) {
  const { item: old } = questions.get(game);
  const { url, fields, seen } = itemOf(form, button);
  const answered = { url: fields.type ? old.url : url, fields: without(fields, /^then\d/), seen };
  return edit(game, (list) => list.map((item) => (isSame(item, old) ? { ...item, ...answered } : item)));
}

function askAgain(game) {
  questions.delete(game);
  emit("outbox:changed");
  send();
}

// What is in play goes together, so that the server can line it all up with its own.
function batchOf(list) {
  const end = list.findIndex((item) => !isPlay(item));
  return list.slice(0, end < 0 ? undefined : end || 1).slice(0, LONGEST_LINE_UP);
}

function bodyOf(batch) {
  const [first, ...rest] = batch.map(({ fields, key, at = Date.now() }) => {
    return { ...without(fields, /^(then\d+|ahead)$/), key, age: Math.max(Math.round((Date.now() - at) / 1000), 0) };
  });
  const body = new URLSearchParams({ ...first, seen: Math.min(...batch.map(({ seen }) => seen)) });
  rest.forEach((fields, place) => body.set(`then${place + 1}`, new URLSearchParams({ ...fields, csrf_token: "" })));
  return body;
}

// Posts the head of a game's queue, and acts on the reply: what was saved leaves the queue, a
// question or a refusal is put to the player, and with no answer all stays for the next try.
// Returns whether the next item can follow at once.
async function sendFirst(game) {
  await outboxStore.settled();
  const batch = batchOf(queue(game));
  const [item] = batch;
  if (!item || game === pausedGame || isSame(questions.get(game)?.item, item)) return false;
  questions.delete(game);
  const body = bodyOf(batch);
  const reply = await server.post(isPlay(item) ? `${server.boardOf(item)}/hand` : item.url, body);
  // The server names the places in the batch that its reply is about.
  const done = (reply.headers.get("X-Done") ?? "0").split(" ").map((place) => batch[place]);
  const saved = server.isSaved(reply);
  const answered = saved || server.isAnswer(reply);
  // Nobody is asked about an item that is not shown.
  const isDone = saved || (answered && !item.figures);
  await (isDone ? finish(game, done, Number(reply.headers.get("X-Entry"))) : outboxStore.settled());
  if (!emit("outbox:answered", { game, item, reply, saved, answered })) return true;
  if (saved && done.some(({ key }) => key === submittedHere)) server.follow(reply, item.url);
  // A question about a list that has changed meanwhile is not put.
  if (answered && !saved && JSON.stringify(batchOf(queue(game))) !== JSON.stringify(batch)) return true;
  if (answered && !saved && game !== pausedGame) questions.set(game, { item, reply, done, body });
  emit("outbox:changed", { error: answered ? "" : server.serverWords(reply) });
  return saved;
}

async function send() {
  sendAgain = sending;
  if (sending) return;
  sending = true;
  clearTimeout(timer);
  await outboxStore.settled();
  for (const game of games()) while (await sendFirst(game));
  sending = false;
  if (sendAgain) send();
  else if (games().some((game) => queue(game).length && !questions.has(game))) timer = setTimeout(send, RETRY_MS);
}

// Holds a game's queue back while a hand in it is being changed. With no game, lets it go.
function pause(game) {
  askAgain((pausedGame = game));
}

// Releases 1.0 and 1.1 kept each game's list in localStorage. In 1.0 each figure was for the hand
// after the last.
async function takeOverOldLists() {
  const prefix = `${outboxStore.NAME}:`;
  const names = stored.onPhone.keys().filter((name) => name.startsWith(prefix));
  await outboxStore.change(...names.map((name) => {
    const old = stored.onPhone.get(name) ?? [];
    old.filter(isReport).forEach((figure, place) => (figure.ahead ??= place));
    return (state) => {
      const untaken = old.filter(({ key }) => !state.taken.includes(key));
      return edited(state, name.slice(prefix.length), (list) => [...list, ...untaken], untaken.map(({ key }) => key));
    };
  }));
  if (outboxStore.isKept()) for (const name of names) stored.onPhone.set(name, null);
}

const ready = takeOverOldLists();
addEventListener("pageshow", ({ persisted }) => persisted && outboxStore.change());
for (const event of ["pageshow", "online"]) addEventListener(event, send);
document.addEventListener("contact", send);

export {
  ready, questions, games, items, queue, isHand, isReport, isPlay, isAmendment, isSame, newKey, itemOf,
  add, addForm, change, remove, finish, answer, askAgain, pause, send, hasTaken,
};
