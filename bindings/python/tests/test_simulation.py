import json
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pedpy
import pytest

import madding
from madding import InputError, Simulation


def state(simulation):
    return simulation.summary()["state_hash"]


def test_agents_summary_and_picture_are_those_of_the_command(command):
    options = "town --agents 1000 --seed 7 --set parameters.wage=3"
    command(f"run {options} --seconds 5 --out out")
    command(f"render {options} --at 5 --layer fear --zoom 2 --height 400 --out town.png")
    town = Simulation("town", agents=1000, seed=7, set={"parameters.wage": np.int64(3), "seconds": 5})
    town.step(20)
    town.run(seconds=1)
    assert (town.ticks, town.seconds) == (30, 3.0)
    town.run()
    agents = pd.DataFrame(town.agents())
    pd.testing.assert_frame_equal(agents, pd.read_csv("out/agents.csv"), check_dtype=False, atol=1e-3)
    summary, written = town.summary(), json.loads(Path("out/summary.json").read_text())
    assert summary | {"tick_ms": 0} == written | {"tick_ms": 0}
    assert town.render("fear", zoom=2, height=400)._repr_png_() == Path("town.png").read_bytes()


def test_the_text_of_a_scenario_is_read_in_any_locale(plaza):
    text = "# Zoë's café\n" + plaza.read_text()
    script = f"import madding; assert madding.Simulation({text!a}).actions == ['walk', 'stroll', 'cower']"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", script], env=os.environ | locale, check=True)


def test_a_program_steers_injects_adds_removes_and_sets(plaza):
    crowd = Simulation(plaza)
    crowd.steer("player", (20, 15))
    crowd.run(seconds=20)
    assert np.hypot(*(np.ravel(list(crowd.read(["x", "y"], 0).values())) - (20, 15))) < 2
    crowd.inject("firecracker", at=np.array([20, 15]), radius=8)
    agents = pd.DataFrame(crowd.agents())
    near = (np.hypot(agents.x - 20, agents.y - 15) <= 8) & (agents.group == "strollers")
    assert near.sum() > 5 and ((agents.fright > 0) == near).all()
    crowd.remove_agents(near)
    assert crowd.add_agents("strollers", [(1, 1), (2, 1)]) == [201, 202]
    assert crowd.read("present")["present"].sum() == 203 - near.sum()
    crowd.set("fright", [0.25, 0.5], [202, 201])
    crowd.set("energy", 0)
    assert crowd.read("fright", [201, 202])["fright"].tolist() == [0.5, 0.25]
    assert not crowd.agents()["energy"].any()
    assert crowd.groups == {"player": range(1), "strollers": range(1, 251)} and crowd.actions[0] == "walk"


def test_obstacles_and_spots_come_and_go():
    yard = """
        format = 1
        world = { size = [20, 20], editable = true }
        places.wells.spare = 2
        groups.all.count = 60
        actions.drink = { go = "wells", score = 1, seconds = 100 }
    """
    crowd = Simulation(yard)
    wall = crowd.add_obstacle(np.array([(0, 0), (8, 0), (8, 20), (0, 20)]))
    assert crowd.read("x")["x"].min() > 8
    for call, why in [
        (lambda: crowd.add_obstacle([1, 2, 3]), "each corner"),
        (lambda: crowd.remove_obstacle(-1), "`id` is from 0"),
        (lambda: crowd.add_spot("wells", [(9, 9), (10, 10)]), "2 points"),
        (lambda: crowd.add_spot("wells", (4, 10)), "in a wall or an obstacle"),
    ]:
        with pytest.raises(InputError, match=why):
            call()
    crowd.remove_obstacle(wall)
    assert [crowd.add_spot("wells", point) for point in [(19, 19), (4, 10)]] == [0, 1]
    crowd.remove_spot("wells", 0)
    crowd.run(seconds=30)
    assert crowd.read("x")["x"].max() < 8


def test_a_snapshot_goes_on_here_or_on_the_command_line_or_forks(plaza, command):
    first = Simulation(plaza)
    first.inject("firecracker")
    first.step(10)
    first.save(Path("plaza.madding"))
    again, fork = Simulation.load("plaza.madding"), Simulation.load("plaza.madding", set={"actions.cower.score": 0})
    for simulation in [first, again, fork]:
        simulation.step(40)
    command("run --resume plaza.madding --seconds 5 --out out")
    assert state(first) == state(again) == json.loads(Path("out/summary.json").read_text())["state_hash"] != state(fork)


@pytest.mark.parametrize(
    ("line", "call", "error", "code"),
    [
        ("run twon", lambda: Simulation("twon"), ValueError, 2),
        (
            "run hall --set actions.leave.score=enrgy",
            lambda: Simulation("hall", set={"actions.leave.score": "enrgy"}),
            InputError,
            2,
        ),
        ("run hall --map absent.png", lambda: Simulation("hall", map="absent.png"), InputError, 2),
        ("run --resume absent", lambda: Simulation.load("absent"), InputError, 2),
        ("run hall --adapter abacus", lambda: Simulation("hall", adapter="abacus"), madding.GpuError, 2),
    ],
)
def test_an_error_has_the_message_of_the_command(command, line, call, error, code):
    with pytest.raises(error) as raised:
        call()
    message = re.sub(r"^\S+:\d+:\d+: ", "", str(raised.value))
    printed = re.sub(r"[\s|│]", "", command(line, code))
    assert isinstance(raised.value, madding.Error)
    assert all(re.sub(r"\s", "", part) in printed for part in message.splitlines())


def test_a_bad_call_says_why_and_changes_nothing(plaza):
    crowd = Simulation(plaza)
    before = state(crowd)
    for call, why in [
        (lambda: crowd.step(-1), "`ticks` is from 0"),
        (lambda: crowd.run(float("nan")), "a number of seconds"),
        (lambda: crowd.record("t.txt", frame_rate=0).__enter__(), "a frame rate"),
        (lambda: crowd.inject("firecracker", at=(1, 1)), "both"),
        (lambda: crowd.remove_agents([1, -1]), "no agent -1"),
        (lambda: crowd.remove_agents(crowd.read("present")["present"]), "not as float32"),
        (lambda: crowd.remove_agents([True, False]), "a mask"),
        (lambda: crowd.add_agents("strollers", [1, 2, 3, 4]), "an x and a y"),
        (lambda: crowd.set("energy", [0.1, 0.2]), "251 agents"),
        (lambda: crowd.set("energy", "high"), "not all numbers"),
        (lambda: crowd.set_parameter("wage", 1), "unknown parameter"),
        (lambda: crowd.order("player", "fly"), "unknown action"),
        (lambda: crowd.read([]), "from 1 to"),
        (lambda: crowd.render(height=1), "a height"),
        (lambda: crowd.render("moood"), "mood"),
        (lambda: Simulation(plaza, set={"seconds": None}), "cannot hold None"),
    ]:
        with pytest.raises(InputError, match=why):
            call()
    assert state(crowd) == before


def test_other_threads_and_signal_handlers_run_meanwhile_and_ctrl_c_leaves_a_run_that_can_go_on(plaza):
    crowd = Simulation(plaza)

    def save_and_stop(*_):
        crowd.save("handler.madding")
        raise KeyboardInterrupt

    def interrupt():
        # Only the step can bring this about, and with the GIL held this thread would never see it.
        while crowd.ticks < 5:
            pass
        os.kill(os.getpid(), signal.SIGINT)

    earlier = signal.signal(signal.SIGINT, save_and_stop)
    try:
        threading.Thread(target=interrupt, daemon=True).start()
        with pytest.raises(KeyboardInterrupt), crowd.record("trajectory.txt"):
            crowd.step(2)
            crowd.run(10_000)
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert 5 <= crowd.ticks == Simulation.load("handler.madding").ticks < 100_000
    frames = pedpy.load_trajectory(trajectory_file=Path("trajectory.txt")).data.frame
    assert set(frames) == set(range(crowd.ticks + 1))
    crowd.step(10)
    unbroken = Simulation(plaza)
    unbroken.step(crowd.ticks)
    assert state(crowd) == state(unbroken)


def test_threads_that_step_one_simulation_lose_no_ticks(plaza):
    crowd = Simulation(plaza)
    with ThreadPoolExecutor() as threads:
        list(threads.map(crowd.step, [100, 100]))
    assert crowd.ticks == 200


def test_the_pedpy_example_plots_a_queue_at_the_door(root):
    printed = subprocess.check_output([sys.executable, root / "examples/density.py"], text=True)
    assert 2 < float(re.search(r"peaks at (\S+)", printed)[1]) < 7
    assert Path("out/density.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_in_the_docs_runs(root, page):
    blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
    assert subprocess.check_output([sys.executable, "-W", "error", "-c", "".join(blocks)])


def test_a_third_coordinate_picks_the_floor():
    house = """
        format = 1
        world.editable = true
        floors = { ground.size = [12, 12], upper = { size = [12, 12], elevation = 3 } }
        places.wells.spare = 1
        groups.all = { count = 0, spare = 2 }
        actions.drink = { go = "wells", score = 1, seconds = 100 }
    """
    crowd = Simulation(house)
    crowd.add_agents("all", [(2, 2, 0), (2, 2, 3)])
    crowd.add_obstacle([(8, 8), (11, 8), (11, 11), (8, 11)], z=0)
    crowd.add_spot("wells", (9, 9, 3))
    crowd.run(seconds=15)
    agents = crowd.read(["x", "z"])
    assert list(agents["z"]) == [0, 3]
    assert agents["x"][0] < 3 and agents["x"][1] > 8
