"""Draws a scene with one peer, in a process of its own: to a PNG, or around an orbit for its mean time."""

import argparse
import importlib
import json
import time
from pathlib import Path

from peer_scene import read_scene
from vtkmodules.vtkIOImage import vtkNrrdReader, vtkPNGWriter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["ospray", "vtk"])
    parser.add_argument("scene", type=Path)
    parser.add_argument("info", type=Path)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("-o", dest="picture")
    task.add_argument("--frames", type=int)
    options = parser.parse_args()

    scene = read_scene(options.scene, options.info)
    reader = vtkNrrdReader()
    reader.SetFileName(str(scene.volume))
    reader.Update()
    peer = importlib.import_module("peer_" + options.peer).Peer(scene, reader.GetOutput())
    peer.draw(scene.eye(0))
    if options.picture:
        writer = vtkPNGWriter()
        writer.SetInputData(peer.picture())
        writer.SetFileName(options.picture)
        writer.Write()
        return

    start = time.perf_counter()
    for view in range(options.frames):
        peer.draw(scene.eye(view / options.frames))
    mean_ms = 1000 * (time.perf_counter() - start) / options.frames
    print(json.dumps({"results": [{"mean_ms": mean_ms}]}))


if __name__ == "__main__":
    main()
