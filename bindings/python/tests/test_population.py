from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from madding import InputError, Simulation

TRAITS = ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"]
ROOM = """
format = 1
world.size = [30, 30]
emotions = {}
groups.staff.count = 10
groups.guests = { count = 10, spare = 3, variables.money = 1 }
"""


@pytest.fixture
def people():
    return pd.DataFrame(np.random.default_rng(1).random((7, 6)), columns=[*TRAITS, "money"], index=range(7, 0, -1))


@pytest.mark.parametrize(("agents", "guests"), [(None, 7), (40, 20), (8, 4)])
def test_rows_become_agents_in_order_in_every_copy(people, agents, guests):
    room = Simulation(ROOM, agents=agents, set={"copies": 2}, population={"guests": people})
    found = pd.DataFrame(room.agents()).query("group == 'guests' and x.notna()")
    np.testing.assert_allclose(found[people.columns], np.tile(np.resize(people, (guests, 6)), (2, 1)), atol=1e-4)


def test_traits_start_a_run_as_they_do_from_a_file_and_stay_with_its_snapshot(people):
    people[TRAITS].to_csv("people.csv", index=False)
    filed = Simulation(ROOM, set={"groups.guests.count": 7, "groups.guests.traits": {"file": Path("people.csv")}})
    Simulation(ROOM, population={"guests": people[TRAITS].to_dict("list")}).save("room.madding")
    assert Simulation.load("room.madding").summary()["state_hash"] == filed.summary()["state_hash"]


def test_rows_that_a_file_lacks_are_warned_of(people):
    people.mask(people > 0.94).to_csv("people.csv", index=False)
    with pytest.warns(UserWarning, match="skipped 2 of 7 rows"):
        Simulation(ROOM, set={"groups.guests.traits.file": "people.csv"})


@pytest.mark.parametrize(
    ("population", "why"),
    [
        (lambda people: people, "a table for each group"),
        (lambda people: {"gests": people}, "use one of: staff, guests"),
        (lambda people: {"guests": people.to_numpy()}, "is no table"),
        (lambda people: {"guests": people[:0]}, "at least one row"),
        (lambda people: {"guests": people.drop(columns="openness")}, "lacks openness"),
        (lambda people: {"guests": people[["money", "money"]]}, "twice"),
        (lambda people: {"guests": people * 5}, "under `openness` in row 0, which is not from 0 to 1"),
        (lambda people: {"guests": people.assign(money=None)}, "nan under `money`"),
        (lambda people: {"guests": people.assign(name="x")}, "`name` is not all numbers"),
        (lambda people: {"guests": people.assign(mony=1)}, "did you mean `money`"),
        (lambda people: {"staff": people}, "who have no `money`"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(people, population, why):
    with pytest.raises(InputError, match=why):
        Simulation(ROOM, population=population(people))
