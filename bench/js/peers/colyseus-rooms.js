/** Takes the exports of @colyseus/core. Only the load of whole games pays for a lobby's listing. */
export const roomsOf = ({ defineRoom, LobbyRoom }, room) => ({
  spades: defineRoom(room),
  listedSpades: defineRoom(room).enableRealtimeListing(),
  lobby: defineRoom(LobbyRoom),
});
