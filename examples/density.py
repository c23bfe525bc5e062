"""Empties a hall, and plots with PedPy how dense the crowd gets. It needs `pip install pedpy`.

python examples/density.py [FOLDER]
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pedpy

import madding

WALLS = "POLYGON ((0 0, 12 0, 12 4.4, 14 4.4, 14 0, 18 0, 18 10, 14 10, 14 5.6, 12 5.6, 12 10, 0 10, 0 0))"
HALL = f"""
format = 1
seconds = 80
world.wkt = "{WALLS}"
places.hall.rect = [0, 0, 10, 10]
places.street = {{ rect = [17, 0, 18, 10], exit = true }}
groups.visitors = {{ count = 150, spawn = "hall" }}
actions.leave = {{ go = "street", score = 1 }}
"""

out = Path(sys.argv[1] if len(sys.argv) > 1 else "out")
hall = madding.Simulation(HALL)
with hall.record(out / "trajectory.txt", frame_rate=5):
    hall.run()

trajectory = pedpy.load_trajectory(trajectory_file=out / "trajectory.txt")
before_the_door = pedpy.MeasurementArea([(10, 4), (12, 4), (12, 6), (10, 6)])
density = pedpy.compute_classic_density(traj_data=trajectory, measurement_area=before_the_door)

figure, (plan, chart) = plt.subplots(1, 2, figsize=(12, 4), layout="constrained")
pedpy.plot_measurement_setup(
    traj=trajectory,
    walkable_area=pedpy.WalkableArea(WALLS),
    measurement_areas=[before_the_door],
    traj_width=0.3,
    ma_alpha=0.4,
    axes=plan,
).set_aspect("equal")
pedpy.plot_density(density=density, axes=chart, title="Density before the door")
figure.savefig(out / "density.png")
print(f"The density peaks at {density['density'].max():.2f} people a square metre. See {out / 'density.png'}")
