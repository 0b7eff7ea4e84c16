// Spades in synchronised state: Colyseus sends the changes, and a view hides each hand.

import { Room } from "@colyseus/core";
import { StateView, schema, t } from "@colyseus/schema";
import { SEATS, act, deal, publicState, secretState, shuffledDeck } from "./spades.js";

const Player = schema({ hand: t.array("uint8").view() }, "Player");

const State = schema(
  {
    phase: t.string(),
    moves: t.number(),
    handNumber: t.number(),
    turn: t.int8(),
    blindTeam: t.int8(),
    spadesBroken: t.boolean(),
    tricksPlayed: t.uint8(),
    trick: t.array("uint8"),
    closingCard: t.uint8(),
    bids: t.array("int8"),
    tricksWon: t.array("uint8"),
    scores: t.array("int16"),
    bags: t.array("uint8"),
    players: t.array(Player),
  },
  "State",
);

export class SchemaRoom extends Room {
  maxClients = 4;
  state = new State(publicState());

  messages = {
    act: (client, action) => {
      if (!act(this.state, client.userData.seat, action)) client.send("refused");
    },
  };

  onCreate() {
    // Not a field of the schema, so it is never sent.
    this.state.secret = secretState();
  }

  onJoin(client) {
    const player = new Player();
    client.userData = { seat: this.state.players.length };
    this.state.players.push(player);
    client.view = new StateView();
    client.view.add(player);
    if (this.state.players.length === SEATS.length) {
      this.lock();
      deal(this.state, shuffledDeck());
    }
  }
}
