"""Run random soups on a plane until they settle, and list the rare objects that they leave.

It makes a board of its own, and deletes it at the end. It needs nothing but Python.

python soups.py http://127.0.0.1:7878 --soups 200 --symmetry D8_1
"""

import argparse
import json
import sys
import urllib.error
import urllib.request
import uuid
from collections import Counter
from typing import Any

Message = dict[str, Any]

# Odd, for the symmetries whose middle is a cell. The others take as much of it as they can.
AREA = {"x": 0, "y": 0, "w": 17, "h": 17}
STRIDE = 2_048
MOST_GENERATIONS = 40_000
# An object is rare if it turns up in no more than this share of the soups.
RARE = 0.05


class Board:
    """A new, private plane."""

    def __init__(self, server: str) -> None:
        self.url = f"{server}/boards/soups-{uuid.uuid4().hex[:8]}"
        self.headers: dict[str, str] = {}
        created = self.request("PUT", "", {"preset": "plane", "access": "private"})
        self.headers["Authorization"] = f"Bearer {created['token']}"

    def request(self, method: str, route: str, body: Message) -> Message:
        data = json.dumps(body).encode()
        request = urllib.request.Request(
            self.url + route, data, self.headers, method=method
        )
        try:
            with urllib.request.urlopen(request) as reply:
                answer: Message = json.loads(reply.read() or "{}")
                return answer
        except urllib.error.HTTPError as error:
            sys.exit(json.load(error)["message"])

    def call(self, **command: Any) -> Message:
        return self.request("POST", "/command", command)

    def run_soup(self, seed: int, symmetry: str) -> list[Message]:
        """The objects that a soup leaves. One that never settles is counted as it is."""
        self.call(type="clear")
        self.call(type="fill", area=AREA, density=0.5, seed=seed, symmetry=symmetry)
        for _ in range(0, MOST_GENERATIONS, STRIDE):
            if "ended" in self.call(type="step", count=STRIDE):
                break
        objects: list[Message] = self.call(type="census")["objects"]
        return objects


def main() -> None:
    parser = argparse.ArgumentParser(description="Search soups for rare objects.")
    parser.add_argument("server", nargs="?", default="http://127.0.0.1:7878")
    parser.add_argument("--soups", type=int, default=200)
    parser.add_argument("--symmetry", default="C1")
    arguments = parser.parse_args()

    board = Board(arguments.server.rstrip("/"))
    soups_with: Counter[str] = Counter()
    first_seen: dict[str, str] = {}
    try:
        for seed in range(arguments.soups):
            for found in board.run_soup(seed, arguments.symmetry):
                code, name = found["apgcode"], found["name"] or "unnamed"
                soups_with[code] += 1
                first_seen.setdefault(code, f"{name}, first with seed {seed}")
    finally:
        board.request("DELETE", "", {})

    print(
        f"{arguments.soups} soups left {len(soups_with)} kinds of object. The rare ones:"
    )
    for code, soups in sorted(soups_with.items(), key=lambda item: (item[1], item[0])):
        if soups <= max(1, RARE * arguments.soups):
            print(f"{soups:4} {code} ({first_seen[code]})")


if __name__ == "__main__":
    main()
