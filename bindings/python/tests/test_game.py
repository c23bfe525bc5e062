import subprocess
import threading

import numpy as np
import pandas as pd
import pytest

import madding

SHOP = """
format = 1
embedded = true
world = { map = "shop.wkt", variables.takings = 0 }
places.till = { spots = [[5, 5]], servers = 1, variables.stock = 9 }
groups.buyers.count = 3
actions = { buy = { go = "till", score = 1, seconds = 60 }, fetch.go = "pointer" }
dialogues.chat = { groups = "buyers", nodes.hi = { say = "Hi.", answers = [{ say = "Bye." }] } }
"""


def open_shop(**changes):
    return madding.Simulation(SHOP, files={"shop.wkt": "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"}, set=changes)


def test_a_crowd_plays_the_game_of_the_rust_example_to_its_hash(plaza, target):
    acts = {
        0: lambda run: run.steer("player", (20, 15)),
        20: lambda run: (run.set("fright", 0.125, 1), run.order_agents(1, "cower")),
        80: lambda run: run.give_back(5),
        100: lambda run: run.add_agents("strollers", (1, 15)),
        120: lambda run: run.add_obstacle([(30, 5), (32, 5), (32, 7), (30, 7)]),
        150: lambda run: run.inject("firecracker", at=(20, 15), radius=8),
    } | {tick: lambda run, x=tick / 8: run.move_agents(5, (x, 10)) for tick in range(50, 80)}
    may_start = threading.Event()

    def start():
        may_start.wait()
        return madding.Simulation(plaza, seed=7, set={"embedded": True, "world.editable": True})

    with madding.Crowd(["x", "state"], start) as crowd:
        frames = []
        for tick in range(200):
            crowd.call(acts.get(tick, id))
            frames.append(crowd.advance())
        summary = crowd.call(madding.Simulation.summary)
        progress = crowd.progress
        may_start.set()
    assert (progress, crowd.progress) == ((0, "starting"), (1, ""))
    assert (frames[59].result().ticks, frames[59].result().columns["x"][5]) == (60, 59 / 8)
    events = pd.concat(pd.DataFrame(frame.result().events) for frame in frames)
    completed = events[events.kind == "completed"].groupby("name").size().to_dict()
    assert completed == {name: counts["completed"] for name, counts in summary.result()["actions"].items()}
    printed = subprocess.run([target / "debug/examples/game_loop"], capture_output=True, text=True, check=True).stdout
    assert summary.result()["state_hash"] in printed


def test_a_crowd_that_cannot_start_says_so():
    with madding.Crowd("x", lambda: madding.Simulation("twon")) as crowd:
        assert "did you mean `town`" in str(crowd.advance().exception())
        with pytest.raises(madding.InputError):
            _ = crowd.progress


def test_a_game_reads_and_changes_a_shop():
    shop = open_shop()
    assert shop.places == ["till"] and "target_spot" in shop.columns and shop.last_decision(1) is None
    shop.step(5)
    assert shop.last_decision(1).alternatives == [madding.Alternative("buy", "till (5, 5)", 1, True, None)]
    began = pd.DataFrame(shop.events()).sort_values("agent")
    assert began[["agent", "kind", "name", "other", "place", "spot"]].to_numpy().tolist() == [
        [agent, "began", "buy", -1, "till", 0] for agent in range(3)
    ]
    assert pd.DataFrame(shop.events()).shape == (0, 10)

    shop.set_spot("till", 0, "stock", 4)
    shop.set_world("world.takings", 2)
    shop.run(10)
    (till,) = shop.spots("till")
    assert (till.position, till.variables, shop.world()) == ((5, 5, 0), {"stock": 4}, {"world.takings": 2})
    states = np.array(madding.STATES)[shop.read("state", till.users + till.queue)["state"].astype(int)]
    assert states.tolist() == ["using", "queuing", "queuing"] and shop.agents_near((5, 5), 9)[0] == till.users[0]
    assert shop.talk(0) == madding.Speech("chat.hi", "Hi.", {1: "Bye."}) and shop.answer(0, 1) is None

    shop.take_over([0])
    shop.steer_agents(1, (8, 8))
    resumed = madding.Simulation.load(shop.snapshot())
    resumed.run(1)
    now = resumed.read(["taken", "action"])
    assert now["taken"].tolist() == [1, 0, 0] and resumed.actions[int(now["action"][1])] == "fetch"
    with pytest.raises(madding.InputError, match="2 agents, and 1 points"):
        shop.move_agents([0, 1], (1, 1))
    with pytest.raises(madding.InputError, match="not a snapshot"):
        madding.Simulation.load(b"nothing")


def test_lost_events_are_counted_and_warned_of():
    shop = open_shop(event_capacity=2)
    shop.step(5)
    with pytest.warns(UserWarning, match="events were lost"):
        events = shop.events()
    assert events.lost > 0 and len(events["time"]) + events.lost == 3


def test_a_point_with_no_height_is_on_the_first_floor():
    house = madding.Simulation("""
        format = 1
        embedded = true
        floors = { hall = { size = [9, 9], elevation = 4 }, cellar.size = [9, 9] }
        groups.all.count = 2
    """)
    house.move_agents([0], (2, 2))
    house.move_agents([1], (2, 2, 0))
    assert house.read("z")["z"].tolist() == [4, 0] and house.agents_near((2, 2), 1) == [0]
