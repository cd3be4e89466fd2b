"""Fit many random ordinary studies, and race the slowest against nutpie.

python -m benchmarks.sweep [--first SEED] [--count 200] [--races 5]
"""

import argparse
import statistics
import time
from collections.abc import Iterator

from benchmarks.measure import Result, report
from benchmarks.studies import Study, random_study
from helpers import fit_choco
from helpers.sampling import ConvergenceError

HARDEST = (7072, 6172, 1150, 6077)  # seeds of the mixed models that gain least on nutpie


def run(first: int = 8000, count: int = 200, races: int = 5) -> Iterator[Result]:
    """Mixed models, pooled ones, and the hardest. The sampler was tuned on seeds below 8,000."""
    random_study(0).fit(1)  # imports
    for pooled in (False, True):
        yield from sweep(range(first, first + count), pooled, races)
    if races:
        yield from _races([random_study(seed) for seed in HARDEST])


def sweep(seeds: range, pooled: bool, races: int) -> Iterator[Result]:
    """The median, the slowest and the failures."""
    times, failed, refused = {}, [], []
    for seed in seeds:
        study, start = random_study(seed, pooled), time.process_time()
        try:
            study.fit(1)
        except ConvergenceError:
            failed.append(study.name)
        except ValueError:  # such as a study in which nobody's answer ever changes
            refused.append(study.name)
            continue
        times[seed] = time.process_time() - start
    title = f"Of {len(seeds)} {'pooled' if pooled else 'mixed'} models: failures"
    yield Result(title, len(failed), "", at_most=0, detail="; ".join(failed))
    yield Result("Refused before sampling", len(refused), "", detail="; ".join(refused))
    yield Result("Median time", statistics.median(times.values()), "s", at_most=3)
    yield Result("Over 3 s", sum(taken > 3 for taken in times.values()), "studies")
    slowest = sorted(times, key=times.__getitem__, reverse=True)
    for seed in slowest[:5]:
        yield Result(f"Slow: {random_study(seed, pooled).name}", times[seed], "s")
    if races:
        # Choco with random effects is several regressions, and has no peer here.
        studies = (random_study(seed, pooled) for seed in slowest)
        with_peer = [study for study in studies if study.function is not fit_choco]
        yield from _races(with_peer[:races])


def _races(studies: list[Study]) -> Iterator[Result]:
    from benchmarks.race import race  # only this needs the peers

    for study in studies:
        yield race(study, at_least=2, repeats=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("first", "count", "races"):
        parser.add_argument(f"--{name}", type=int, default=argparse.SUPPRESS)
    report(run(**vars(parser.parse_args())))
