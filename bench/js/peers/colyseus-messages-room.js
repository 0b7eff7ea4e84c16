// Spades with no synchronised state: one small broadcast a move, and each hand to its owner.

import { NOBODY, SEATS, act, deal, newGame, shuffledDeck } from "./spades.js";

/** It takes the base class, since the server on Bun has an older one. */
export const messagesRoom = (Room) =>
  class MessagesRoom extends Room {
    maxClients = 4;
    // There is no state to patch, and null would swap this timer for one at 60 Hz.
    patchRate = 1000;
    game = newGame();
    seated = [];

    messages = {
      act: (client, action) => {
        const { game } = this;
        const { seat } = client.userData;
        const { phase } = game;
        if (!act(game, seat, action)) return client.send("refused");
        const { spadesBroken } = game;
        // A new phase comes with a view, which then says whose turn it is.
        const turn = game.phase === phase ? game.turn : NOBODY;
        if (action.type === "play") {
          this.broadcast("moved", { seat, card: action.card, turn, spadesBroken });
        } else this.broadcast("moved", { seat, bid: game.bids[seat], turn });
        if (game.phase !== phase) for (const each of SEATS) this.sendView(each);
        else if (action.type === "reveal" || action.type === "exchange") this.sendView(seat);
      },
    };

    onJoin(client) {
      client.userData = { seat: this.seated.length };
      this.seated.push(client);
      if (this.seated.length < SEATS.length) return;
      this.lock();
      deal(this.game, shuffledDeck());
      for (const seat of SEATS) this.sendView(seat);
    }

    sendView(seat) {
      const { players, secret, ...shared } = this.game;
      this.seated[seat].send("view", { ...shared, hand: players[seat].hand });
    }
  };
