"""A Snake player that knows none of Arcade's code. docs/protocol.md explains the messages.

pip install websockets
python examples/bot.py ws://127.0.0.1:7878/ws [ROOM_CODE]

The room may be a duel or a party. With no room code it waits for a quick match.
"""

import argparse
import json
import sys
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

Json = dict[str, Any]

DUEL = {"snake": {"mode": "dual", "speed": "normal", "width": 40, "height": 20}}
MOVES = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}


def choose(rows: list[str], snakes: list[Json], goals: list[Json], me: Json) -> str:
    """The free way that leads closest to a goal."""
    head = me["body"][0]
    taken = {(c["x"], c["y"]) for snake in snakes for c in snake["body"]}

    def cost(way: str) -> tuple[bool, int]:
        x, y = head["x"] + MOVES[way][0], head["y"] + MOVES[way][1]
        inside = 0 <= y < len(rows) and 0 <= x < len(rows[y])
        is_free = inside and rows[y][x] not in "#O" and (x, y) not in taken
        distances = [abs(g["x"] - x) + abs(g["y"] - y) for g in goals]
        return not is_free, min(distances, default=0)

    return min(MOVES, key=cost)


def steer(game: Json, seat: int) -> str | None:
    """The key for the next step, if the seat has a snake."""
    match game:
        case {"snake": {"setup": board, "snakes": snakes, "grades": grades}}:
            rows = ["." * board["width"]] * board["height"]
            return choose(rows, snakes, grades, snakes[seat])
        case {"party": party} if me := party["players"][seat]["snake"]:
            snakes = [player["snake"] for player in party["players"] if player["snake"]]
            goals = [pickup["cell"] for pickup in party["pickups"]]
            return choose(party["map"]["rows"], snakes, goals, me)
    return None


def verdict(state: Json, seat: int) -> str:
    places = [place for place in state["stage"]["over"]["placings"] if place]
    own = state["stage"]["over"]["placings"][seat]
    if state["lobby"]:
        return f"place {own} of {len(places)}"
    return "draw" if places == [1, 1] else "win" if own == 1 else "loss"


def play(server: ClientConnection, code: str | None) -> str:
    """Plays one match, and tells how it ended."""

    def send(message: Json) -> None:
        server.send(json.dumps(message))

    def call(body: Json) -> None:
        send({"call": {"id": 0, "body": body}})

    send({"protocol": 2, "encoding": "json"})
    call({"enter": {"join": code} if code else {"quick": DUEL}})
    seat, epoch, is_in_match = 0, 0, False
    for text in server:
        match json.loads(text):
            case {"refused": why} | {"reply": {"body": {"refused": why}}}:
                sys.exit(f"The server refused: {json.dumps(why)}")
            case {"reply": {"body": {"entered": {"seats": [own], "state": state}}}}:
                seat, epoch = own, state["epoch"]
            case {"state": state} | {"new_round": {"state": state}}:
                epoch, lobby = state["epoch"], state["lobby"]
                # A lobby goes on showing the result of the match before.
                if "over" in state["stage"] and (is_in_match or not lobby):
                    call({"command": "leave"})
                    return verdict(state, seat)
                if lobby and seat not in lobby["ready"]:
                    call({"lobby": {"ready": True}})
            case {"snapshot": {"tick": tick, "game": game}}:
                is_in_match = True
                if key := steer(game, seat):
                    press = {"seat": seat, "key": key, "down": True}
                    events = [{"tick": tick + 1, "input": press}]
                    send({"inputs": {"epoch": epoch, "events": events}})
    sys.exit("The server closed the connection.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Play Snake on an Arcade server.")
    parser.add_argument("url", help="such as ws://127.0.0.1:7878/ws")
    parser.add_argument("code", nargs="?", help="a room to join")
    args = parser.parse_args()
    try:
        with connect(args.url) as server:
            print(f"result: {play(server, args.code)}")
    except (OSError, WebSocketException) as error:
        sys.exit(f"Cannot play on {args.url}: {error}")


if __name__ == "__main__":
    main()
