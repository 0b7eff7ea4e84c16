"""Short ways to be the operator."""

from tests.support.inline import Caller, Refused

TOKEN = "the-operators-own-token"
# Addresses that count as public. They only label callers of a core that has no network.
HOME, ELSEWHERE = "93.184.216.34", "93.184.216.35"


class Operator(Caller):
    def __init__(self, server):
        super().__init__(server, {"authorization": f"Bearer {TOKEN}"})

    async def do(self, path, **body):
        return (await self.post(f"/api/admin/{path}", body)).ok()

    async def undo(self, path):
        return (await self.delete(f"/api/admin/{path}")).ok()

    async def read(self, path):
        return (await self.get(f"/api/admin/{path}")).ok()

    async def ban(self, user, **body):
        return (await self.do(f"players/{user.id}/ban", **body))["message"]

    async def acts(self):
        return [row["act"] for row in reversed((await self.read("log"))["acts"])]

    async def chips(self):
        return (await self.read("status"))["chips"]


def refusal(answer):
    return answer.status, answer.json.get("code") or answer.json.get("error")


async def socket_refusal(caller, target="/"):
    try:
        await caller.connect(target)
    except Refused as refused:
        return refusal(refused.answer)
    return None


async def bot_of(owner, name="Robo"):
    made = (await owner.post("/api/auth/keys", {"name": name})).ok()
    bot = Caller(owner.server, {"authorization": f"Bearer {made['key']}"})
    bot.id = made["playerId"]
    return bot


def relay(lobby, player="someone"):
    return f"/ws?lobby={lobby}&player={player}&protocol=moves"
