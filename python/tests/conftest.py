import json
import os
import subprocess

import pytest


@pytest.fixture
def server(tmp_path):
    """Runs latehome-server in the test's folder, and gives what it prints."""
    program = os.environ.get("LATEHOME_SERVER", "latehome-server")

    def run(*arguments):
        environment = {**os.environ, "LATEHOME_DIR": str(tmp_path)}
        command = [program, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def verified(server, tmp_path):
    """Saves an environment's episode, and gives the rows that `verify` prints, by name."""

    def verify(env, *index):
        env.save_replay(tmp_path / "episode.lhr", *index)
        rows = json.loads(server("verify", "--json", "episode.lhr"))["results"]
        return {row["name"]: row for row in rows}

    return verify


@pytest.fixture
def dash(tmp_path):
    """Writes a map on which a ship coasts at 0.6 c towards Earth, 900 px away."""

    def write(more=""):
        path = tmp_path / "dash.toml"
        path.write_text(
            'format = 1\nname = "Dash"\n'
            "[start]\nposition = [0, 0]\nvelocity = [9, 0]\n"
            f"[earth]\nposition = [1500, 0]\nradius = 600\n{more}"
        )
        return path

    return write
