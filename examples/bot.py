"""A Snake duellist that knows none of Arcade's code. docs/protocol.md explains the messages.

pip install websockets
python examples/bot.py ws://127.0.0.1:7878/ws [ROOM_CODE]

With no room code it waits for a quick match.
"""

import argparse
import json
import sys
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

Json = dict[str, Any]

DUEL = {"snake": {"mode": "dual", "speed": "normal", "width": 40, "height": 20}}
SEATS = ["first", "second"]
MOVES = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}


def choose(game: Json, seat: str) -> str:
    """The free way that leads closest to a grade."""
    me = game["snakes"][SEATS.index(seat)]
    head, board = me["body"][0], game["setup"]
    taken = {(c["x"], c["y"]) for snake in game["snakes"] for c in snake["body"]}

    def cost(way: str) -> tuple[bool, int]:
        x, y = head["x"] + MOVES[way][0], head["y"] + MOVES[way][1]
        inside = 0 <= x < board["width"] and 0 <= y < board["height"]
        distances = [abs(g["x"] - x) + abs(g["y"] - y) for g in game["grades"]]
        return not inside or (x, y) in taken, min(distances, default=0)

    return min(MOVES, key=cost)


def play(server: ClientConnection, code: str | None) -> str:
    """Plays one duel, and returns "win", "loss" or "draw"."""

    def send(message: Json) -> None:
        server.send(json.dumps(message))

    send({"protocol": 1, "encoding": "json"})
    send({"enter": {"join": code} if code else {"quick": DUEL}})
    seat, epoch = "", 0
    for text in server:
        match json.loads(text):
            case {"refused": why}:
                sys.exit(f"The server refused: {json.dumps(why)}")
            case {"seated": {"seats": [own]}}:
                seat = own
            case {"status": {"phase": {"over": {"outcome": outcome}}}}:
                if outcome == "draw":
                    return "draw"
                return "win" if outcome == {"won": seat} else "loss"
            case {"status": status}:
                epoch = status["epoch"]
            case {"snapshot": {"tick": tick, "game": {"snake": game}}}:
                event = {"seat": seat, "key": choose(game, seat), "down": True}
                events = [{"tick": tick + 1, "event": event}]
                send({"keys": {"epoch": epoch, "events": events}})
    sys.exit("The server closed the connection.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Duel at Snake on an Arcade server.")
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
