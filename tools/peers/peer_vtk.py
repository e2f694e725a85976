"""VTK's fixed-point ray caster, its fastest on a CPU."""

from typing import Any

import vtkmodules.vtkRenderingOpenGL2
import vtkmodules.vtkRenderingVolumeOpenGL2  # noqa: F401 (these two register the window's classes)
from peer_scene import PeerScene, Vector
from vtkmodules.vtkCommonDataModel import vtkPiecewiseFunction
from vtkmodules.vtkRenderingCore import (
    vtkColorTransferFunction,
    vtkLight,
    vtkRenderer,
    vtkRenderWindow,
    vtkVolume,
    vtkWindowToImageFilter,
)
from vtkmodules.vtkRenderingVolume import vtkFixedPointVolumeRayCastMapper


class Peer:
    def __init__(self, scene: PeerScene, voxels: Any) -> None:
        voxels.SetOrigin(*scene.origin)
        voxels.SetSpacing(*scene.spacing)
        mapper = vtkFixedPointVolumeRayCastMapper()
        mapper.SetInputData(voxels)
        mapper.AutoAdjustSampleDistancesOff()
        mapper.SetImageSampleDistance(1)
        mapper.SetSampleDistance(scene.step * scene.spacing.min())

        colors, opacities = vtkColorTransferFunction(), vtkPiecewiseFunction()
        for value, red, green, blue, opacity in scene.points:
            colors.AddRGBPoint(value, red, green, blue)
            opacities.AddPoint(value, opacity)
        volume = vtkVolume()
        volume.SetMapper(mapper)
        look = volume.GetProperty()
        look.SetColor(colors)
        look.SetScalarOpacity(opacities)
        look.SetScalarOpacityUnitDistance(scene.unit_distance)
        look.SetInterpolationTypeToLinear()
        look.SetShade(scene.lit)
        look.SetAmbient(scene.material["ambient"])
        look.SetDiffuse(scene.material["diffuse"])
        look.SetSpecular(scene.material["specular"])

        self.scene = scene
        self.renderer = vtkRenderer()
        self.renderer.AddVolume(volume)
        headlight = vtkLight()
        headlight.SetLightTypeToHeadlight()
        headlight.SetAmbientColor(1, 1, 1)
        self.renderer.AddLight(headlight)
        self.window = vtkRenderWindow()
        self.window.SetOffScreenRendering(True)
        self.window.SetMultiSamples(0)
        self.window.SetSize(*scene.size)
        self.window.AddRenderer(self.renderer)

    def draw(self, eye: Vector) -> None:
        camera = self.renderer.GetActiveCamera()
        camera.SetPosition(*eye)
        camera.SetFocalPoint(*self.scene.camera["target"])
        camera.SetViewUp(*self.scene.camera["up"])
        camera.SetViewAngle(self.scene.camera["fov"])
        self.renderer.ResetCameraClippingRange()
        self.window.Render()

    def picture(self) -> Any:
        grab = vtkWindowToImageFilter()
        grab.SetInput(self.window)
        grab.ShouldRerenderOff()
        grab.Update()
        return grab.GetOutput()
