"""Heads for Earth, and leans away from whatever it is about to pass."""

import json
import sys

AHEAD = 40  # ticks
BERTH = 220.0  # px

race = json.loads(sys.stdin.readline())
home = complex(*race["map"]["earth"]["position"])
swerves = 0
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "tick":
        me = message["ships"][race["you"]]
        soon = complex(me["x"], me["y"]) + AHEAD * complex(me["vx"], me["vy"])
        gaps = [soon - complex(body["x"], body["y"]) for body in message["bodies"]]
        near = [gap for gap in gaps if 0 < abs(gap) < BERTH]
        swerves += bool(near)
        thrust = min(near, key=abs) if near else home - soon
        answer = {"tick": message["tick"], "thrust": [thrust.real, thrust.imag]}
        print(json.dumps(answer), flush=True)
print(f"I swerved {swerves} times", file=sys.stderr)  # Only its author can read this.
