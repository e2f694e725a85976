"""OSPRay 3's scivis renderer, through its C interface."""

import ctypes
import sys
from ctypes import c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from peer_scene import PeerScene, Vector
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData

# OSPDataType
INSTANCE, LIGHT, VOLUMETRIC_MODEL = 0x8000000 + 108, 0x8000000 + 109, 0x8000000 + 115
FLOAT, VEC3F, BOX1F = 6000, 6002, 10000
VOXEL_TYPES = {"uint8": 2500, "int16": 3000, "uint16": 3500, "float32": FLOAT, "float64": 7000}
RGBA8_FORMAT, COLOR_CHANNEL = 1, 1
RATE_AT_STEP_1 = 1.12  # The sampling rate is this over the scene's step
TABLE_SIZE = 4096


class Peer:
    def __init__(self, scene: PeerScene, voxels: Any) -> None:
        self.scene = scene
        self.library = ctypes.CDLL(str(Path(sys.prefix) / "lib/libospray.so"))
        if self.library.ospInit(None, None) != 0:
            raise RuntimeError("OSPRay did not start")
        self.shared_arrays: list[NDArray[Any]] = []

        group = self.new("Group")
        self.library.ospSetObjectAsData(group, b"volume", VOLUMETRIC_MODEL, self.model(voxels))
        instance = self.commit(self.new("Instance", self.commit(group)))
        self.world = self.new("World")
        self.library.ospSetObjectAsData(self.world, b"instance", INSTANCE, instance)
        # A point at the eye, because a distant light turns shaded volumes white in OSPRay 3.2.
        self.headlight = self.new("Light", b"sphere")
        distance = np.linalg.norm(scene.eye(0) - scene.camera["target"])
        self.commit(self.headlight, intensity=np.pi * scene.material["diffuse"] * distance**2)
        ambient = self.commit(self.new("Light", b"ambient"), intensity=scene.material["ambient"])
        lights = self.share(np.array([self.headlight.value, ambient.value], np.uint64), LIGHT)
        self.commit(self.world, light=lights)

        self.renderer = self.commit(
            self.new("Renderer", b"scivis"), volumeSamplingRate=RATE_AT_STEP_1 / scene.step
        )
        self.camera = self.new("Camera", b"perspective")
        self.frame = self.commit(self.new("FrameBuffer", *scene.size, RGBA8_FORMAT, COLOR_CHANNEL))

    def new(self, kind: str, *arguments: object) -> c_void_p:
        make = getattr(self.library, "ospNew" + kind)
        make.restype = c_void_p
        return c_void_p(make(*arguments))

    def commit(self, handle: c_void_p, **parameters: Any) -> c_void_p:
        """Parameters are objects, or one, two (a range) or three numbers."""
        for name, value in parameters.items():
            if isinstance(value, c_void_p):
                self.library.ospSetObject(handle, name.encode(), value)
            else:
                numbers = np.array(value, np.float32)
                data_type = {1: FLOAT, 2: BOX1F, 3: VEC3F}[numbers.size]
                self.library.ospSetParam(handle, name.encode(), data_type, c_void_p(numbers.ctypes.data))
        self.library.ospCommit(handle)
        return handle

    def share(self, array: NDArray[Any], data_type: int, dims: tuple[int, ...] = ()) -> c_void_p:
        self.shared_arrays.append(array)
        counts = map(c_uint64, dims or (len(array), 1, 1))
        return self.new("SharedData3D", c_void_p(array.ctypes.data), data_type, *counts)

    def model(self, voxels: Any) -> c_void_p:
        values = vtk_to_numpy(voxels.GetPointData().GetScalars())
        volume = self.commit(
            self.new("Volume", b"structuredRegular"),
            data=self.share(values, VOXEL_TYPES[values.dtype.name], voxels.GetDimensions()),
            gridOrigin=self.scene.origin,
            gridSpacing=self.scene.spacing,
        )
        points = self.scene.points
        places = np.linspace(points[0, 0], points[-1, 0], TABLE_SIZE)
        table = np.stack([np.interp(places, points[:, 0], points[:, i]) for i in range(1, 5)], axis=1)
        # OSPRay's opacity, times its density scale, is an extinction.
        extinction = -np.log1p(-np.minimum(table[:, 3], 0.9999)) / self.scene.unit_distance
        transfer = self.commit(
            self.new("TransferFunction", b"piecewiseLinear"),
            color=self.share(np.ascontiguousarray(table[:, :3], np.float32), VEC3F),
            opacity=self.share((extinction / extinction.max()).astype(np.float32), FLOAT),
            value=(places[0], places[-1]),
        )
        return self.commit(
            self.new("VolumetricModel", volume),
            transferFunction=transfer,
            densityScale=extinction.max(),
            gradientShadingScale=self.scene.lit,
        )

    def draw(self, eye: Vector) -> None:
        camera, (width, height) = self.scene.camera, self.scene.size
        forward = np.array(camera["target"]) - eye
        self.commit(
            self.camera,
            position=eye,
            direction=forward,
            up=camera["up"],
            fovy=camera["fov"],
            aspect=width / height,
        )
        self.commit(self.headlight, position=eye)
        self.library.ospRenderFrameBlocking(self.frame, self.renderer, self.camera, self.world)

    def picture(self) -> Any:
        width, height = self.scene.size
        self.library.ospMapFrameBuffer.restype = ctypes.POINTER(ctypes.c_uint8)
        pixels = self.library.ospMapFrameBuffer(self.frame, COLOR_CHANNEL)
        rgb = np.ctypeslib.as_array(pixels, (width * height, 4))[:, :3].copy()
        self.library.ospUnmapFrameBuffer(pixels, self.frame)
        image = vtkImageData()
        image.SetDimensions(width, height, 1)
        image.GetPointData().SetScalars(numpy_to_vtk(rgb, deep=True))
        return image
