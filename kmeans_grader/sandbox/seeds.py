"""The same code must get the same marks, even if it draws from a global generator."""

import random

import numpy as np


def seed_global_generators() -> None:
    random.seed(0)
    np.random.seed(0)
