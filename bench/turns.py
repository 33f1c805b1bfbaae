"""Times contenders in turns, so that a drift in the machine's speed touches all alike."""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Times = dict[str, float]  # microseconds a call, by contender


@dataclass(frozen=True)
class Round:
    run: Callable[[int], object]  # makes so many batches of calls, and waits for them
    batch: int = 1  # the calls in a batch

    def seconds(self, batches: int) -> float:
        """For each batch."""
        start = time.perf_counter()
        self.run(batches)
        return (time.perf_counter() - start) / batches


def queued(batch: Callable[[], Any], wait: Callable[[Any], object], calls: int = 1) -> Round:
    """`wait` gets what the last batch returned."""

    def run(batches: int) -> None:
        for _ in range(batches):
            last = batch()
        wait(last)

    return Round(run, calls)


def interleaved(rounds: dict[str, Round], seconds: float = 0.01) -> Times:
    """The median of seven rounds, in each of which every contender runs for about `seconds`."""
    first = {name: min(each.seconds(1), each.seconds(1)) for name, each in rounds.items()}
    times = {name: [once] for name, once in first.items() if once > 0.2}  # too slow for more
    quick = [name for name in rounds if name not in times]
    for _ in range(7):
        for name in quick:
            batches = 1 + int(seconds / first[name])
            times.setdefault(name, []).append(rounds[name].seconds(batches))
    return {name: 1e6 * statistics.median(times[name]) / rounds[name].batch for name in rounds}


# An entrant readies its data, gives its round to the function, and then returns its results. It
# does not call the function if it has no such reduction.
TakeTurns = Callable[[Round], None]
Entrant = Callable[[TakeTurns], Any]


def contest(entrants: dict[str, Entrant]) -> tuple[Times, dict[str, Any]]:
    """The times and results. Each entrant waits, with its data ready, while the next ones enter."""
    waiting = list(entrants)
    rounds: dict[str, Round] = {}
    times: Times = {}
    results: dict[str, Any] = {}

    def enter(name: str) -> None:
        def take_turns(its_round: Round) -> None:
            its_round.run(1)  # a failure here is this entrant's alone
            rounds[name] = its_round
            enter_the_rest()

        try:
            results[name] = entrants[name](take_turns)
        except Exception as error:  # the rest of the table still stands
            print(f"{name} failed: {error}", file=sys.stderr)

    def enter_the_rest() -> None:
        while waiting:
            enter(waiting.pop(0))
        # The rounds are timed once, and never after an entrant has let its data go.
        entered = rounds.copy()
        rounds.clear()
        times.update(interleaved(entered))

    enter_the_rest()
    return {name: each for name, each in times.items() if name in results}, results
