"""Simulated students, for the demo, the benchmarks and the tests."""

from autograder.simulation.students import SimulatedStudent, simulate_class

__all__ = ["SimulatedStudent", "simulate_class"]
