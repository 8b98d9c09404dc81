"""Writing frames as a GIF or an MP4.

matplotlib's writers finish the file even after Ctrl-C or an error, which takes long and can hide
the cause. These stop at once.
"""

import itertools
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import matplotlib

from hashlife.base.errors import FormatError, HashLifeError, LimitError
from hashlife.base.files import FilePath, format_of, is_broken_pipe
from hashlife.base.limits import MAX_GIF_FPS, MAX_MP4_SIDE
from hashlife.viewer.gif import gif_pieces
from hashlife.viewer.painting import Pixels


def movie_format(path: FilePath, fps: float) -> str:
    """The format that the extension names, if such a movie can be written in it."""
    format = format_of(path, list(WRITERS))
    if format == "mp4" and not shutil.which(matplotlib.rcParams["animation.ffmpeg_path"]):
        raise FormatError(f"{path}: MP4 needs ffmpeg, which is not installed; save a .gif instead")
    if format == "gif" and fps > MAX_GIF_FPS:
        raise LimitError(f"the limit for a GIF is {MAX_GIF_FPS} frames a second; save an .mp4")
    return format


def check_size(format: str, size: tuple[int, int]) -> None:
    if format == "mp4" and max(size) > MAX_MP4_SIDE:
        raise LimitError(
            f"the limit for an MP4's side is {MAX_MP4_SIDE:,} pixels, not {max(size):,}; "
            "make it smaller, or save a .gif"
        )


def write_gif(frames: Iterator[Pixels], file: Path, fps: float) -> None:
    with file.open("wb") as gif:
        gif.writelines(gif_pieces(frames, fps))


def write_mp4(frames: Iterator[Pixels], file: Path, fps: float) -> None:
    first = next(frames)
    height, width = first.shape
    source = f"-f rawvideo -pix_fmt rgba -s {width}x{height} -r {fps} -i pipe:"
    # Most players need yuv420p, which stores colour at half size and so needs even sides.
    target = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white -pix_fmt yuv420p -crf 18 -f mp4"
    command = [matplotlib.rcParams["animation.ffmpeg_path"], "-y", "-loglevel", "error"]
    command += [*source.split(), *target.split(), f"file:{file}"]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log)
        assert ffmpeg.stdin
        try:
            for frame in itertools.chain([first], frames):
                try:
                    ffmpeg.stdin.write(frame.tobytes())
                except OSError as error:
                    if is_broken_pipe(error):
                        break  # ffmpeg has failed, and its log says why
                    raise
            ffmpeg.communicate()
        except BaseException:
            ffmpeg.kill()
            ffmpeg.communicate()
            raise
        log.seek(0)
        # Some versions report a full disk, and still exit with 0.
        if (complaint := log.readline().strip()) or ffmpeg.returncode:
            cause = complaint or f"exit status {ffmpeg.returncode}"
            raise HashLifeError(f"ffmpeg could not write the MP4: {cause}")


WRITERS = {"gif": write_gif, "mp4": write_mp4}
