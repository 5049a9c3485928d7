"""Writes survey.mat and today.mat: a made-up 12 m x 8 m hall, heard at 3.5 GHz by 8 antennas on its west wall."""

from pathlib import Path

import numpy as np
from scipy.io import savemat

rng = np.random.default_rng(1)
frequencies = 3.5e9 + np.arange(-4, 4) * 12.5e6
antennas = np.array([[0.1, 3 + n * 0.0428, 2.5] for n in range(8)])


def channels(points):
    """[antennas, subcarriers, samples], from the direct path and one reflection off each of three walls."""
    x, y = points.T
    total = 0
    for gain, image in [(1, (x, y)), (-0.5, (x, -y)), (-0.5, (x, 16 - y)), (-0.5, (24 - x, y))]:
        lengths = np.linalg.norm(np.c_[(*image, np.ones(len(x)))] - antennas[:, None], axis=2)[:, None]
        total = total + gain / lengths * np.exp(-2j * np.pi * frequencies[:, None] * lengths / 299792458)
    noise = 0.005 * (rng.normal(size=total.shape) + 1j * rng.normal(size=total.shape))
    return ((total + noise) * np.exp(2j * np.pi * rng.random(len(x)))).astype(np.complex64)


surveyed, later = (rng.uniform([2, 0.5], [11.5, 7.5], (count, 2)) for count in (400, 40))
folder = Path(__file__).parent
savemat(folder / "survey.mat", {"H": channels(surveyed), "pos": surveyed})
savemat(folder / "today.mat", {"H": channels(later)})
np.savetxt(folder / "today-truth.csv", later, "%.3f", ",", header="x,y", comments="")
