"""A Snake player that knows none of Arcade's code. docs/api/bots.md explains the messages.

pip install websockets cryptography
python examples/bot.py ws://127.0.0.1:7878/ws [ROOM_CODE] [--rounds N] [--name NICKNAME]

The room may be a duel or a party. With no room code it waits for a quick match. A private server's
password goes in ARCADE_PASSWORD. With a name it signs in, and its quick matches are rated.
"""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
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


def open_key(folder: Path, name: str) -> Ed25519PrivateKey:
    """The key that owns a nickname and its rating. It is made the first time."""
    path = folder / f"{quote(name.lower(), safe='')}.key"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(f"arcade-key-1 {os.urandom(32).hex()}\n")
    try:
        digits = path.read_text().removeprefix("arcade-key-1")
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(digits))
    except ValueError:
        sys.exit(f'{path} is not "arcade-key-1" followed by 64 hexadecimal digits.')


def prove(key: Ed25519PrivateKey, challenge: bytes, url: str) -> Json:
    """Signs the server's challenge, and the `host:port` that was dialled."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    port = parts.port or (443 if parts.scheme == "wss" else 80)
    dialled = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    signature = key.sign(b"arcade sign-in 1\n" + challenge + dialled.encode())
    return {
        "key": list(key.public_key().public_bytes_raw()),
        "dialled": dialled,
        "signature": [list(signature[:32]), list(signature[32:])],
    }


def play(server: ClientConnection, args: argparse.Namespace) -> Iterator[str]:
    """Plays so many matches, and tells how each ended."""

    def send(message: Json) -> None:
        server.send(json.dumps(message))

    def call(body: Json) -> None:
        send({"call": {"id": 0, "body": body}})

    send(
        {
            "protocol": 2,
            "encoding": "json",
            "password": os.environ.get("ARCADE_PASSWORD"),
        }
    )
    enter = {"enter": {"join": args.code} if args.code else {"quick": DUEL}}
    seat: int | None = None
    rounds, epoch, is_in_match = args.rounds, 0, False
    for text in server:
        match json.loads(text):
            case (
                {"refused": why}
                | {"locked": why}
                | {"reply": {"body": {"refused": why}}}
            ):
                sys.exit(f"The server refused: {json.dumps(why)}")
            case {"warning": why}:
                print(why, file=sys.stderr)
            case {"welcome": {"challenge": challenge}} if args.name:
                proof = prove(
                    open_key(args.keys, args.name), bytes(challenge), args.url
                )
                call({"sign_in": {"proof": proof, "nickname": args.name, "bot": True}})
            case {"welcome": _} | {"reply": {"body": "signed_in"}}:
                call(enter)
            case {"reply": {"body": {"entered": {"seats": [own], "state": state}}}}:
                seat, epoch = own, state["epoch"]
                is_in_match = "playing" in state["stage"] and not state["lobby"]
            case {"state": state} | {"new_round": {"state": state}} if seat is not None:
                epoch, lobby = state["epoch"], state["lobby"]
                # A lobby goes on showing the result of the match before.
                if "over" in state["stage"] and is_in_match:
                    yield verdict(state, seat)
                    rounds, is_in_match = rounds - 1, False
                    if rounds == 0:
                        return call({"command": "leave"})
                    if not args.code and state["occasion"]["duel"]["is_rated"]:
                        # A ladder asks for several opponents.
                        seat = None
                        call(enter)
                    elif not lobby:
                        call({"command": "restart"})
                elif (
                    "over" in state["stage"]
                    and sum(not p["left"] for p in state["players"]) < 2
                ):
                    return
                is_in_match |= "playing" in state["stage"] and not lobby
                if lobby and seat not in lobby["ready"]:
                    call({"lobby": {"ready": True}})
            case {"snapshot": {"tick": tick, "game": game}} if seat is not None:
                is_in_match = True
                key = steer(game, seat)
                press = {
                    "tick": tick + 1,
                    "input": {"seat": seat, "key": key, "down": True},
                }
                # `through` lets a room in lockstep go on, and does no harm in any other.
                events = [press] if key else []
                send(
                    {"inputs": {"epoch": epoch, "through": tick + 1, "events": events}}
                )
    sys.exit("The server closed the connection.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Play Snake on an Arcade server.")
    parser.add_argument("url", help="such as ws://127.0.0.1:7878/ws")
    parser.add_argument("code", nargs="?", help="a room to join")
    parser.add_argument(
        "--rounds", type=int, default=1, help="how many matches to play"
    )
    parser.add_argument("--name", help="the nickname to sign in under")
    parser.add_argument(
        "--keys",
        type=Path,
        default=Path.home() / ".arcade-bots",
        help="the folder with each nickname's key (default: %(default)s)",
    )
    args = parser.parse_args()
    try:
        with connect(args.url) as server:
            for result in play(server, args):
                print(f"result: {result}")
    except (OSError, WebSocketException) as error:
        sys.exit(f"Cannot play on {args.url}: {error}")


if __name__ == "__main__":
    main()
