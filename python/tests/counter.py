"""A program that speaks the protocol: two players add to a total in turn. Its option `trouble` says how it goes wrong in step 2."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROLE = {"name": "adder", "sensors": ["total"], "actions": [{"name": "add", "arguments": ["amount"]}]}
options, games = {}, []


def state(game):
    if game["steps"] == 6:
        return {"end": "over"}
    return {"senses": [{"total": game["total"]} if game["steps"] % 2 == seat else "waits" for seat in (0, 1)]}


def step(episode, actions):
    game = games[episode]
    game["total"] += sum(action["arguments"][0] for action in actions) + (len(games) - 1) * ("leaks" in options)
    game["steps"] += 1
    answer = {**state(game), "statuses": ["completed"] * len(actions)}
    trouble = options.get("trouble") if game["steps"] == 2 else None
    if trouble:
        print("about to go wrong \x1b[2J", file=sys.stderr, flush=True)
    if trouble == "crash" or trouble == "crash once" and not Path("crashed").exists():
        Path("crashed").touch()
        os._exit(3)
    if trouble == "hang":
        Path("hangs").touch()
        time.sleep(1000)
    if trouble == "chatter":
        print("debug: hello")
    return {"forget": {"senses": [{}, "waits"]}, "misspell": {"sense": []}, "short": {"senses": []}}.get(
        trouble, answer
    )


def answer(call, episodes=(), **request):
    global games
    if call == "describe":
        options.update(request["options"])
        time.sleep(options.get("loading", 0))
        sides = [{"name": "up", "role": ROLE, "maximize": "total"}, {"name": "down", "role": ROLE, "minimize": "total"}]
        return {
            "protocol": options.get("protocol", 1),
            "sides": sides,
            "batch": options.get("batch", 1),
            "offers": ["save"],
        }
    if call == "reset":
        games = [{"total": start["seed"] % 5, "steps": 0} for start in episodes]
        return {"episodes": [state(game) for game in games]}
    if call == "step":
        return {"episodes": [step(**asked) for asked in episodes]}
    if call == "load" and "forgets" not in options:
        games = [request["state"]]
    return {"measure": {"metrics": games[request.get("episode", 0)]}, "save": {"state": games[0]}}.get(call, {})


child = subprocess.Popen(["sleep", "1000"], stdin=subprocess.DEVNULL)
with open("pids", "a") as pids:
    print(os.getpid(), child.pid, file=pids)
for line in sys.stdin:
    print(json.dumps(answer(**json.loads(line))), flush=True)
