#!/usr/bin/env python3
"""Times volrender's readers beside other programs' on generated files, and prints a Markdown table.

It needs: pip install SimpleITK nibabel tifffile imagecodecs pydicom astropy mrcfile
"""

import argparse
import functools
import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import imagecodecs
import mrcfile
import nibabel
import numpy as np
import pydicom
import SimpleITK as sitk
import tifffile
from astropy.io import fits
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
Voxels = NDArray[np.uint16]
Write = Callable[[Voxels, Path], object]
Read = Callable[[Path], Any]


def make_scan(slices: int) -> Voxels:
    """The head at 512x512, with 12 bits and some noise so that it compresses as a scan does."""
    head = np.fromfile(ROOT / "data/head.raw", np.uint8).reshape(181, 217, 181)[60:110]
    rows, columns = np.arange(512) * 217 // 512, np.arange(512) * 181 // 512
    block = head[:, rows][:, :, columns].astype(np.uint16) * 15
    block += np.random.default_rng(1).integers(0, 16, block.shape, np.uint16)
    return np.resize(block, (slices, 512, 512))


def write_itk(voxels: Voxels, path: Path) -> None:
    sitk.WriteImage(sitk.GetImageFromArray(voxels), path, "gz" in path.name, 1)


def write_slices(suffix: str, encode: Callable[[Voxels, int], bytes], voxels: Voxels, folder: Path) -> None:
    folder.mkdir()
    for z, image in enumerate(voxels):
        (folder / f"{z:04}{suffix}").write_bytes(encode(image, z))


@functools.cache
def compress(codec: str, pixels: bytes) -> bytes:
    image = np.frombuffer(pixels, np.uint16).reshape(512, 512)
    if codec == "png":
        return bytes(imagecodecs.png_encode(image))
    return bytes(imagecodecs.jpeg2k_encode(image, codecformat="j2k", reversible=True))


def encode_dicom(syntax: str, image: Voxels, z: int) -> bytes:
    data = pydicom.Dataset()
    data.SOPClassUID, data.Modality, data.SeriesInstanceUID = pydicom.uid.CTImageStorage, "CT", "2.25.1"
    data.ImagePositionPatient, data.ImageOrientationPatient = [0, 0, z], [1, 0, 0, 0, 1, 0]
    data.PixelSpacing = [1, 1]
    data.set_pixel_data(image, "MONOCHROME2", 16)
    data.file_meta.TransferSyntaxUID = syntax
    if syntax == pydicom.uid.JPEG2000Lossless:
        data.PixelData = pydicom.encaps.encapsulate([compress("j2k", image.tobytes())])
    buffer = pydicom.filebase.DicomBytesIO()
    data.save_as(buffer, enforce_file_format=True)
    return bytes(buffer.getvalue())


def read_itk(path: Path) -> Any:
    if path.is_dir() and "dicom" in path.name:
        return sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(str(path)))
    return sitk.ReadImage(sorted(map(str, path.iterdir())) if path.is_dir() else path)


def read_nibabel(path: Path) -> Any:
    return np.asanyarray(nibabel.load(path).dataobj)


def dicom_writer(syntax: str) -> Write:
    return functools.partial(write_slices, ".dcm", functools.partial(encode_dicom, syntax))


CASES: dict[str, tuple[Write, str, Read]] = {
    "raw.nrrd": (write_itk, "SimpleITK", read_itk),
    "gzip.nrrd": (write_itk, "SimpleITK", read_itk),
    "raw.mha": (write_itk, "SimpleITK", read_itk),
    "binary.vtk": (write_itk, "SimpleITK", read_itk),
    "raw.nii": (write_itk, "nibabel", read_nibabel),
    "gzip.nii.gz": (write_itk, "nibabel", read_nibabel),
    "raw.mrc": (lambda v, p: mrcfile.write(p, v), "mrcfile", lambda p: mrcfile.read(p)),
    "raw.npy": (lambda v, p: np.save(p, v), "NumPy", np.load),
    "raw.fits": (lambda v, p: fits.writeto(p, v), "Astropy", fits.getdata),
    "raw.tif": (lambda v, p: tifffile.imwrite(p, v, imagej=True), "tifffile", tifffile.imread),
    "deflate.tif": (lambda v, p: tifffile.imwrite(p, v, compression="zlib"), "tifffile", tifffile.imread),
    "tiff-slices": (
        functools.partial(write_slices, ".tif", lambda image, _: bytes(imagecodecs.tiff_encode(image))),
        "tifffile",
        lambda p: tifffile.imread(sorted(p.iterdir())),
    ),
    "png-slices": (
        functools.partial(write_slices, ".png", lambda image, _: compress("png", image.tobytes())),
        "SimpleITK",
        read_itk,
    ),
    "dicom": (dicom_writer(pydicom.uid.ExplicitVRLittleEndian), "SimpleITK", read_itk),
    "dicom-jpeg2000": (dicom_writer(pydicom.uid.JPEG2000Lossless), "SimpleITK", read_itk),
}


def time_volrender(program: Path, path: Path, mean: float) -> tuple[float, float, int]:
    """Seconds, CPU seconds and peak bytes of the process. A direct child would inherit this one's peak."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    command = ["/usr/bin/time", "--format=%M", str(program), str(path), "--info", "--json"]
    result = subprocess.run(command, capture_output=True, check=True, text=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if abs(json.loads(result.stdout)["mean"] - mean) > 1e-6:
        raise SystemExit(f"{path.name} was read wrongly")
    cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, cpu_seconds, int(result.stderr.split()[-1]) << 10


def time_peer(read: Read, path: Path) -> tuple[float, float]:
    """Seconds and CPU seconds to read the file and find its range and mean, without starting Python."""
    start, cpu_start = time.perf_counter(), time.process_time()
    image = read(path)
    voxels = sitk.GetArrayViewFromImage(image) if isinstance(image, sitk.Image) else image
    voxels.min(), voxels.max(), voxels.mean()
    return time.perf_counter() - start, time.process_time() - cpu_start


def measure(options: argparse.Namespace, name: str, voxels: Voxels) -> str:
    write, _, read = CASES[name]
    mean = float(voxels.mean())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        write(voxels, path)
        runs = [
            (time_volrender(options.program, path, mean), time_peer(read, path)) for _ in range(options.runs)
        ]
    ours, theirs = (min(run[side][1 if options.cpu_time else 0] for run in runs) for side in (0, 1))
    return f"{ours * 1e3:.0f} | {theirs * 1e3:.0f} | {max(run[0][2] for run in runs) >> 20}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(CASES), help="of " + ", ".join(CASES))
    parser.add_argument("--program", type=Path, default=ROOT / "build/volrender")
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    parser.add_argument("--cpu-time", action="store_true", help="over all cores; for a busy machine")
    options = parser.parse_args()
    scans = [make_scan(100), make_scan(1000)]
    print("| File | Peer |", *(f"{scan.nbytes >> 20} MiB: ms | Peer ms | Peak MiB |" for scan in scans))
    print("|---" * 8 + "|")
    for name in options.names:
        cells = [measure(options, name, scan) for scan in scans]
        print("|", " | ".join([name, CASES[name][1], *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
