"""Photographs reduced to a palette, for lecture 08.

scikit-learn and Pillow do the work here, so nothing in this file is an answer to an exercise.
"""

import io
from typing import NamedTuple

import numpy as np
from PIL import Image

MAX_COLORS = 256


class Repainted(NamedTuple):
    palette: np.ndarray  # (k, 3) uint8
    indices: np.ndarray  # (height, width)
    picture: np.ndarray  # (height, width, 3) uint8
    decibels: float  # the PSNR against the original


def learn_palette(photo: np.ndarray, k: int, sample: int = 5000) -> np.ndarray:
    """Return k colours (k, 3), fitted by k-means to `sample` pixels drawn at random."""
    from sklearn.cluster import k_means

    rng = np.random.default_rng(0)
    pixels = rng.choice(photo.reshape(-1, 3), sample)
    # Whole numbers tie, and each processor would break the ties in its own way.
    untied = pixels + rng.uniform(-0.01, 0.01, pixels.shape)
    return k_means(untied, k, n_init=1, random_state=0)[0].round().astype(np.uint8)


def repaint(photo: np.ndarray, palette: np.ndarray) -> Repainted:
    """Give each pixel of `photo` (height, width, 3) its nearest colour in `palette` (k, 3)."""
    from sklearn.metrics import pairwise_distances_argmin

    if len(palette) > MAX_COLORS:
        raise ValueError(f"a palette holds at most {MAX_COLORS} colours here, got {len(palette)}")
    palette = np.asarray(palette, dtype=np.uint8)
    nearest = pairwise_distances_argmin(photo.reshape(-1, 3).astype(float), palette.astype(float))
    indices = nearest.reshape(photo.shape[:2])
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(palette.tobytes())
    picture = np.array(image.convert("RGB"))
    return Repainted(palette, indices, picture, _decibels(photo, picture))


def as_jpeg(photo: np.ndarray, quality: int) -> tuple[int, float]:
    """Return the size in bits, and the PSNR in decibels, of `photo` saved as a JPEG."""
    file = io.BytesIO()
    Image.fromarray(photo).save(file, "jpeg", quality=quality)
    return 8 * file.tell(), _decibels(photo, np.array(Image.open(file)))


def _decibels(photo: np.ndarray, picture: np.ndarray) -> float:
    from sklearn.metrics import root_mean_squared_error

    error = root_mean_squared_error(photo.ravel() / 255, picture.ravel() / 255)
    return float(-20 * np.log10(error)) if error else np.inf
