"""Mirror a board, place a glider gun, and follow the population for 120 generations.

pip install websockets
python gun.py ws://127.0.0.1:7878/ws
"""

import itertools
import json
import sys
from typing import Any

from websockets.sync.client import ClientConnection, connect

Message = dict[str, Any]


class Board:
    """A connection, and the live cells as the server last described them."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.cells: set[tuple[int, int]] = set()
        self.ids = itertools.count(1)

    def call(self, **command: Any) -> Message:
        """Send a command. When its ack comes, `cells` shows the result."""
        command["id"] = next(self.ids)
        self.socket.send(json.dumps(command))
        while True:
            event: Message = json.loads(self.socket.recv())
            if event["type"] == "snapshot":
                self.cells.clear()
            if event["type"] in ("snapshot", "diff"):
                for patch in event["patches"]:
                    self.apply(patch)
            elif event["type"] == "error":
                sys.exit(event["message"])
            elif event["type"] == "ack" and event["id"] == command["id"]:
                return event

    def apply(self, patch: Message) -> None:
        x, y, w, h = (patch[key] for key in "xywh")

        def cells(start: int, end: int) -> set[tuple[int, int]]:
            return {(x + index % w, y + index // w) for index in range(start, end)}

        if patch.get("reset"):
            self.cells -= cells(0, w * h)
        # The runs alternate: so many cells unchanged, so many flipped.
        ends = list(itertools.accumulate(patch["runs"]))
        for start, end in zip(ends[0::2], ends[1::2]):
            self.cells ^= cells(start, end)


def main() -> None:
    address = sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:7878/ws"
    with connect(address) as socket:
        board = Board(socket)
        board.call(type="place", name="Gosper glider gun", x=10, y=10)
        for _ in range(4):
            ack = board.call(type="step", count=30)
            print(f"generation {ack['generation']}: {len(board.cells)} cells")


if __name__ == "__main__":
    main()
