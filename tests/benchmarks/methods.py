"""CMLE against psychotools and MMLE against TAM."""

from functools import partial

import pandas as pd

import moulton
from tests.benchmarks.peers import race
from tests.benchmarks.timing import best

PEERS = {"cmle": "psychotools::raschmodel", "mmle": "TAM::tam.mml"}


def ours(marks, method):
    """What the peer gives: item measures and errors, and under MMLE the persons too."""
    run = moulton.fit(marks, method=method)
    return run.items, run.persons if method == "mmle" else None


def run():
    lsat = moulton.example("lsat")
    data = {"LSAT": lsat, "LSAT in a plain DataFrame, still to be checked": pd.DataFrame(lsat.to_numpy(int))}
    data |= {f"{n:,} x {items}": moulton.simulate(n, items, seed=17) for n, items in ((150, 35), (10_000, 40))}
    for name, marks in data.items():
        for method, peer in PEERS.items():
            seconds = best(partial(ours, marks, method))
            print(f"  {method.upper()}, {name}: {seconds:.4f} s")
            race(marks, seconds, ours(marks, method)[0]["measure"], [peer], agreement=0.002, goal=2)
