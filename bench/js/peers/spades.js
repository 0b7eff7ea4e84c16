// Tableside's rules of Spades, for all three peers. They change a state in place, which may be
// a plain object, a Colyseus schema or an Immer draft.
//
// A card is 0 to 51: spades, hearts, clubs, diamonds, each from the ace down.

import { randomInt } from "node:crypto";

export const SEATS = [0, 1, 2, 3];
export const NOBODY = -1;
export const NO_BID = -1;
export const NIL = 14;
export const BLIND_NIL = 15;
const TRICKS = 13;
const SPADES = 0;

const suitOf = (card) => Math.floor(card / 13);
const teamOf = (seat) => seat % 2;
const partnerOf = (seat) => (seat + 2) % 4;
const opener = (state) => state.handNumber % 4;

/** What everybody may see. */
export function publicState() {
  return {
    phase: "waiting",
    moves: 0,
    handNumber: 0,
    turn: NOBODY,
    blindTeam: NOBODY,
    spadesBroken: false,
    tricksPlayed: 0,
    trick: [],
    // The fourth card of the last trick, which `trick` never shows.
    closingCard: 0,
    bids: SEATS.map(() => NO_BID),
    tricksWon: [0, 0, 0, 0],
    scores: [0, 0],
    bags: [0, 0],
  };
}

/** What nobody may see: hands that are withheld, and the blind bidder's pass. */
export const secretState = () => ({ withheld: [[], [], [], []], passed: [] });

export function newGame() {
  return { ...publicState(), players: SEATS.map(() => ({ hand: [] })), secret: secretState() };
}

export function shuffledDeck() {
  const deck = [];
  for (let card = 0; card < 52; card++) {
    const place = randomInt(card + 1);
    deck.push(deck[place]);
    deck[place] = card;
  }
  return deck;
}

export function deal(state, deck) {
  const lead = state.scores[0] - state.scores[1];
  state.blindTeam = Math.abs(lead) < 100 ? NOBODY : Number(lead > 0);
  state.handNumber++;
  state.phase = "bidding";
  state.turn = opener(state);
  state.spadesBroken = false;
  state.tricksPlayed = 0;
  for (const seat of SEATS) {
    state.bids[seat] = NO_BID;
    state.tricksWon[seat] = 0;
    const cards = deck.slice(seat * TRICKS, (seat + 1) * TRICKS);
    if (teamOf(seat) === state.blindTeam) state.secret.withheld[seat] = cards;
    else setHand(state, seat, cards);
  }
}

/** Needs only the public state and the seat's own hand, so clients use it too. */
export function isLegal(state, seat, hand, action) {
  const unseen = state.phase === "bidding" && hand.length === 0;
  if (action?.type === "reveal") return unseen && state.bids[seat] === NO_BID;
  if (seat !== state.turn) return false;
  switch (action?.type) {
    case "bid":
      if (state.phase !== "bidding") return false;
      if (action.bid === BLIND_NIL) return unseen && !state.bids.includes(BLIND_NIL);
      return Number.isInteger(action.bid) && action.bid >= 0 && action.bid <= NIL;
    case "exchange":
      return state.phase === "blind_nil_exchange" && mayPass(hand, action.cards);
    case "play":
      return state.phase === "playing" && mayPlay(state, hand, action.card);
    default:
      return false;
  }
}

/** Every legal action but an exchange, of which there are too many to list. */
export function legalActions(state, seat, hand) {
  const bids = () => Array.from({ length: BLIND_NIL + 1 }, (_, bid) => ({ type: "bid", bid }));
  const candidates =
    state.phase === "bidding"
      ? [...bids(), { type: "reveal" }]
      : Array.from(hand, (card) => ({ type: "play", card }));
  return candidates.filter((action) => isLegal(state, seat, hand, action));
}

/** Make a move and say yes, or change nothing and say no. */
export function act(state, seat, action, nextDeck = shuffledDeck) {
  if (!isLegal(state, seat, state.players[seat].hand, action)) return false;
  state.moves++;
  if (action.type === "play") play(state, seat, action.card, nextDeck);
  else if (action.type === "bid") bid(state, seat, action.bid);
  else if (action.type === "exchange") pass(state, seat, action.cards);
  else showHand(state, seat);
  return true;
}

function mayPass(hand, cards) {
  const isPair = Array.isArray(cards) && cards.length === 2 && cards[0] !== cards[1];
  return isPair && cards.every((card) => hand.includes(card));
}

function mayPlay(state, hand, card) {
  if (!hand.includes(card)) return false;
  if (state.trick.length > 0) {
    const led = suitOf(state.trick[0]);
    if (suitOf(card) === led) return true;
    if (hand.some((held) => suitOf(held) === led)) return false;
    if (state.tricksPlayed > 0) return true;
  } else if (state.spadesBroken) return true;
  return suitOf(card) !== SPADES || hand.every((held) => suitOf(held) === SPADES);
}

function showHand(state, seat) {
  const cards = state.secret.withheld[seat];
  if (cards.length > 0) setHand(state, seat, cards.splice(0));
}

// Colyseus garbles an array of numbers that is spliced and pushed in one patch, unless it is cleared.
function setHand(state, seat, cards) {
  const { hand } = state.players[seat];
  hand.length = 0;
  hand.push(...cards.sort((a, b) => a - b));
}

function discard(state, seat, card) {
  const { hand } = state.players[seat];
  if (hand.length === 1) hand.length = 0;
  else hand.splice(hand.indexOf(card), 1);
}

function bid(state, seat, amount) {
  state.bids[seat] = amount;
  state.turn = (seat + 1) % 4;
  if (state.turn !== opener(state)) return;
  for (const each of SEATS) showHand(state, each);
  const blindBidder = state.bids.indexOf(BLIND_NIL);
  state.phase = blindBidder < 0 ? "playing" : "blind_nil_exchange";
  if (blindBidder >= 0) state.turn = blindBidder;
}

function pass(state, seat, cards) {
  for (const card of cards) discard(state, seat, card);
  if (state.secret.passed.length === 0) {
    state.secret.passed = cards;
    state.turn = partnerOf(seat);
    return;
  }
  setHand(state, seat, [...state.players[seat].hand, ...state.secret.passed]);
  setHand(state, partnerOf(seat), [...state.players[partnerOf(seat)].hand, ...cards]);
  state.secret.passed = [];
  state.phase = "playing";
  state.turn = opener(state);
}

function play(state, seat, card, nextDeck) {
  discard(state, seat, card);
  const trick = [...state.trick, card];
  if (suitOf(card) === SPADES && state.tricksPlayed > 0) state.spadesBroken = true;
  if (trick.length < 4) {
    state.trick.push(card);
    state.turn = (seat + 1) % 4;
    return;
  }
  const suit = trick.some((each) => suitOf(each) === SPADES) ? SPADES : suitOf(trick[0]);
  const best = Math.min(...trick.filter((each) => suitOf(each) === suit));
  state.turn = (seat + 1 + trick.indexOf(best)) % 4;
  state.tricksWon[state.turn]++;
  state.trick.length = 0;
  state.closingCard = card;
  if (++state.tricksPlayed === TRICKS) endHand(state, nextDeck);
}

function endHand(state, nextDeck) {
  for (const team of [0, 1]) score(state, team);
  const [ns, ew] = state.scores;
  if (ns !== ew && Math.max(Math.abs(ns), Math.abs(ew)) >= 250) {
    state.phase = "game_over";
    state.turn = NOBODY;
  } else deal(state, nextDeck());
}

function score(state, team) {
  let [target, tricks, points] = [0, 0, 0];
  for (const step of SEATS) {
    const seat = (opener(state) + step) % 4;
    if (teamOf(seat) !== team) continue;
    const [amount, won] = [state.bids[seat], state.tricksWon[seat]];
    tricks += won;
    if (amount < NIL) target = amount;
    else points += (amount === NIL ? 50 : 100) * (won === 0 ? 1 : -1);
  }
  const extra = tricks - target;
  points += extra >= 0 ? 10 * target + extra : -10 * target;
  const bags = state.bags[team] + Math.max(extra, 0);
  state.scores[team] += points - 100 * Math.floor(bags / 10);
  state.bags[team] = bags % 10;
}
