"""The part of a volrender scene that the peers can draw."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
WHOLE = {"low": [0, 0, 0], "high": [1, 1, 1]}


@dataclass
class PeerScene:
    volume: Path
    origin: Vector
    spacing: Vector
    points: Vector  # Rows of value, red, green, blue, opacity
    unit_distance: float
    step: float
    lit: bool
    material: dict[str, float]
    camera: dict[str, Any]
    size: tuple[int, int]

    def eye(self, turn: float) -> Vector:
        """The camera's position after that fraction of a turn about `up`."""
        target = np.array(self.camera["target"], float)
        arm = np.array(self.camera["position"], float) - target
        axis = np.array(self.camera["up"], float) / np.linalg.norm(self.camera["up"])
        along = axis * (axis @ arm)
        angle = 2 * np.pi * turn
        eye: Vector = target + along + (arm - along) * np.cos(angle) + np.cross(axis, arm) * np.sin(angle)
        return eye


def read_scene(scene_file: Path, info_file: Path) -> PeerScene:
    """From what `volrender --save-scene` and `volrender --info --json` wrote."""
    scene = json.loads(scene_file.read_text(encoding="utf-8"))
    info = json.loads(info_file.read_text(encoding="utf-8"))
    volume = scene_file.parent / scene["volume"]
    needs = {
        "a NRRD volume": volume.suffix in (".nrrd", ".nhdr"),
        "axes along +x, +y and +z": np.allclose(info["axes"], np.diag(info["spacing"])),
        "one channel": info["channels"] == 1,
        "composite mode": scene["mode"] == "composite",
        "lighting none or headlight": scene["lighting"] in ("none", "headlight"),
        "a perspective camera": "fov" in scene["camera"],
        "no clip planes": not scene.get("clip_planes"),
        "no crop": scene.get("crop", WHOLE) == WHOLE,
        "density 1": scene.get("density", 1) == 1,
        "linear interpolation": scene.get("interpolation", "linear") == "linear",
        "no gradient opacity": not scene.get("transfer", {}).get("gradient_opacity"),
    }
    if unmet := [need for need, met in needs.items() if not met]:
        raise ValueError("the comparison needs " + " and ".join(unmet))
    return PeerScene(
        volume=volume,
        origin=np.array(info["origin"], float),
        spacing=np.array(info["spacing"], float),
        points=np.array(scene["transfer"]["points"], float),
        unit_distance=scene["transfer"]["unit_distance"],
        step=scene["step"],
        lit=scene["lighting"] == "headlight",
        material=scene["material"],
        camera=scene["camera"],
        size=tuple(scene["size"]),
    )
