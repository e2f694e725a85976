#!/usr/bin/env python3
"""Times volrender's CPU back end against OSPRay and VTK, on the same scenes in the same run.

Run it with a Python that has conda-forge's vtk and ospray; see docs/benchmarking.md.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from peer_scene import read_scene

HERE = Path(__file__).resolve().parent
PEERS = ("ospray", "vtk")
Command = list[str | Path]


@dataclass
class Finished:
    output: str
    seconds: float
    peak_mib: float


@dataclass
class Result:
    frame_ms: float
    to_picture: Finished
    picture: Path


def run(command: Command) -> Finished:
    start = time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as child,
    ):
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            log.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read()}")
    return Finished(output, time.perf_counter() - start, usage.ru_maxrss / 1024)


def compare(source: Path, folder: Path, options: argparse.Namespace) -> dict[str, Result]:
    scene, info = folder / f"{source.stem}.json", folder / f"{source.stem}.info.json"
    run([options.volrender, source, "--size", options.size, "--save-scene", scene])
    info.write_text(run([options.volrender, scene, "--info", "--json"]).output, encoding="utf-8")
    try:
        read_scene(scene, info)
    except ValueError as error:
        sys.exit(f"{source}: {error}")

    commands: dict[str, Command] = {"volrender": [options.volrender, scene, "--backend", "cpu"]}
    commands |= {peer: [sys.executable, HERE / "draw.py", peer, scene, info] for peer in PEERS}
    results = {}
    for name, command in commands.items():
        print(f"{source.stem}: {name}", file=sys.stderr)
        bench = ["--bench", "--json", "--variant", "auto"] if name == "volrender" else []
        timed = json.loads(run([*command, *bench, "--frames", str(options.frames)]).output)
        picture = folder / f"{source.stem}.{name}.png"
        results[name] = Result(timed["results"][0]["mean_ms"], run([*command, "-o", picture]), picture)
    return results


def psnr_db(first: Path, second: Path) -> float:
    # Loaded last, because a child's peak memory starts from its parent's.
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOImage import vtkPNGReader

    colors = []
    for path in (first, second):
        reader = vtkPNGReader()
        reader.SetFileName(str(path))
        reader.Update()
        colors.append(vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars())[:, :3] / 255)
    return float(-10 * np.log10(np.mean((colors[0] - colors[1]) ** 2)))


def print_tables(scenes: dict[str, dict[str, Result]]) -> None:
    print("| ms a frame | volrender | OSPRay | VTK | Faster peer over volrender | dB: OSPRay | dB: VTK |")
    print("|---" * 7 + "|")
    for name, results in scenes.items():
        own = results["volrender"]
        cells = [f"{result.frame_ms:.1f}" for result in results.values()]
        cells.append(f"{min(results[peer].frame_ms for peer in PEERS) / own.frame_ms:.2f}")
        cells += [f"{psnr_db(own.picture, results[peer].picture):.1f}" for peer in PEERS]
        print(f"| {name} | {' | '.join(cells)} |")
    print("\n| Start to PNG | volrender | OSPRay | VTK |")
    print("|---" * 4 + "|")
    for name, results in scenes.items():
        cells = [f"{r.to_picture.seconds:.2f} s, {r.to_picture.peak_mib:.0f} MiB" for r in results.values()]
        print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--size", default="1920x1080", metavar="WxH")
    parser.add_argument("--frames", default=8, type=int, help="views around the orbit")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the pictures")
    parser.add_argument("--volrender", default=HERE.parents[1] / "build/volrender", metavar="PROGRAM")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(tempfile.mkdtemp(prefix="peers-", dir=options.keep or temporary))
        print_tables({scene.stem: compare(scene, folder, options) for scene in options.scenes})


if __name__ == "__main__":
    main()
