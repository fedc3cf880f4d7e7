"""Checks the Dockerfile without a container engine.

It replays the build stage in a scratch folder that holds only what the Dockerfile copies, starts
the result with the image's ENV and CMD, and checks it against fly.toml.
"""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import time
import tomllib
import urllib.error
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Stage = list[tuple[str, str]]


def stages() -> list[Stage]:
    """Each stage's instructions, as pairs of verb and arguments."""
    found: list[Stage] = []
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
        if line.strip() and not line.startswith("#"):
            verb, arguments = line.split(" ", 1)
            if verb == "FROM":
                found.append([])
            found[-1].append((verb, arguments))
    return found


def build(stage: Stage, folder: Path) -> None:
    """Runs the stage's COPY and RUN instructions in `folder`."""
    admitted = (ROOT / ".dockerignore").read_text().split()
    for verb, arguments in stage:
        if verb == "COPY":
            *sources, target = shlex.split(arguments)
            for source in sources:
                assert f"!{source}" in admitted, f".dockerignore leaves out {source}"
                if (ROOT / source).is_dir():
                    shutil.copytree(ROOT / source, folder / target, dirs_exist_ok=True)
                else:
                    shutil.copy2(ROOT / source, folder / target)
        elif verb == "RUN":
            environment = os.environ | {"CARGO_TARGET_DIR": str(folder / "target")}
            subprocess.run(arguments, shell=True, check=True, cwd=folder, env=environment)


def fetch(port: int, path: str, body: bytes | None = None) -> str:
    """The reply from a server that may still be starting."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(50):
        try:
            with opener.open(f"http://127.0.0.1:{port}{path}", body, timeout=5) as reply:
                return str(reply.read().decode())
        except urllib.error.URLError:
            time.sleep(0.1)
    raise TimeoutError(f"nothing answers {path} on port {port}")


def start_and_ask(binary: Path, image: dict[str, str]) -> None:
    """Starts the binary as Fly would, and checks every port that fly.toml names."""
    fly = tomllib.loads((ROOT / "fly.toml").read_text())
    port = fly["http_service"]["internal_port"]
    environment = dict(pair.split("=", 1) for pair in shlex.split(image["ENV"])) | fly["env"]
    assert environment["HOST"] == "0.0.0.0", "Fly's proxy cannot reach a loopback address"
    assert int(environment["PORT"]) == int(image["EXPOSE"]) == port
    command = [str(binary), *json.loads(image["CMD"])[1:]]
    with tempfile.TemporaryDirectory() as empty:
        server = subprocess.Popen(command, env=environment, cwd=empty)
        try:
            assert '"apiversion":"1"' in fetch(port, fly["http_service"]["checks"][0]["path"])
            assert "right" in fetch(port, "/move", (ROOT / "fixtures/gold.json").read_bytes())
            assert "goldtail_moves" in fetch(fly["metrics"]["port"], fly["metrics"]["path"])
        finally:
            server.terminate()
        assert server.wait(fly["kill_timeout"]) == 0


def main() -> None:
    """Builds, starts and asks."""
    builder, runtime = stages()
    image = dict(runtime)
    assert image["USER"] not in ("root", "0")
    _, built, installed = shlex.split(image["COPY"])
    assert json.loads(image["CMD"])[0] == installed
    with tempfile.TemporaryDirectory() as scratch:
        build(builder, Path(scratch))
        start_and_ask(Path(scratch) / Path(built).relative_to(dict(builder)["WORKDIR"]), image)
    print("the image's binary builds, starts and answers")


if __name__ == "__main__":
    main()
