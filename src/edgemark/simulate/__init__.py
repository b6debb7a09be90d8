"""Data from models whose graph is known."""

from edgemark.simulate.fmri import bold
from edgemark.simulate.linear_model import linear
from edgemark.simulate.simulation import Simulation

__all__ = ["Simulation", "bold", "linear"]
