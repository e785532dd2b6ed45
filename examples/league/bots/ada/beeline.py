"""Thrusts straight at Earth, whatever is in the way."""

import json
import sys

race = json.loads(sys.stdin.readline())
home_x, home_y = race["map"]["earth"]["position"]
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "tick":
        me = message["ships"][race["you"]]
        thrust = [home_x - me["x"], home_y - me["y"]]
        print(json.dumps({"tick": message["tick"], "thrust": thrust}), flush=True)
