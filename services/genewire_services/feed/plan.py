"""Which of a source's files belong in the index, and which are missing from its numbering."""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from genewire.ingest.mirror import Listed
from genewire_services.feed.loads import Loads

Number = tuple[int, int]
"""(two-digit year, number), which sorts as NLM published."""
BEGINNING: Number = (0, 0)


def starting_point(listing: Iterable[Listed], latest: int, starts: Collection[Number], loads: Loads) -> Number | None:
    """Where a new source starts: `latest` updates back, or earlier if the index would otherwise miss some.

    That is where the other sources start or, if there are none, at the index's newest update.
    """
    updates = sorted({file.number for file in listing if file.number and not file.baseline})
    if not updates:
        return None
    recent = updates[-latest:][0]
    if earlier := starts or loads.numbers(updates_only=True):
        return min(recent, max(earlier))
    return updates[0] if loads.numbers() else recent


def baseline_year(listing: Iterable[Listed]) -> int | None:
    return max((file.number[0] for file in listing if file.number and file.baseline), default=None)


def wanted(listing: Collection[Listed], start: Number) -> list[Listed]:
    """In the order of loading: the updates from `start`, the newest baseline, and then files that are not NLM's."""
    year = baseline_year(listing)
    first = start if year is None else min(start, (year, 0))
    by_number = {
        file.number: file
        for file in listing
        if file.number and (file.number[0] == year if file.baseline else file.number >= first)
    }
    ordered = sorted(by_number.items(), key=lambda item: (item[1].baseline, item[0]))
    return [file for _, file in ordered] + [file for file in listing if not file.number]


def gaps(
    files: Collection[Listed], loaded: Collection[Number], start: Number, once_listed: Collection[Number] = ()
) -> Iterator[tuple[int, int, int]]:
    """(year, first, last) of each run of numbers from `start` that is neither among the wanted `files` nor loaded.

    A year's numbers reach as far as those that were `once_listed`, unless a later year's baseline has replaced it.
    """
    listed = {file.number for file in files if file.number}
    whole_year = baseline_year(files)
    withdrawn = {file for file in once_listed if file >= max(start, (whole_year or 0, 0))} - listed.union(loaded)
    for year in sorted({year for year, _ in listed | withdrawn if year >= start[0]}):
        known = {number for of_year, number in listed.union(loaded) if of_year == year}
        if lost := [number for of_year, number in withdrawn if of_year == year]:
            known |= {min(known | {min(lost) - 1}), max(known | {max(lost) + 1})}
        if year == start[0]:
            known = {number for number in known if number >= start[1]} | {start[1] - 1}
        elif year == whole_year:
            known.add(0)
        for before, after in pairwise(sorted(known)):
            if after > before + 1:
                yield year, before + 1, after - 1


def baseline_is_complete(files: Collection[Listed], loaded: Collection[Number]) -> bool:
    """A baseline does not say how many files it has. Only the first update, which has the next number, shows it."""
    year = baseline_year(files)
    numbers = {file.number: file.baseline for file in files if file.number and file.number[0] == year}
    first_update = min((number for number, baseline in numbers.items() if not baseline), default=None)
    if first_update is None:
        return False
    return all((year, number) in numbers or (year, number) in loaded for number in range(1, first_update[1]))


def name_of(year: int, number: int) -> str:
    return f"pubmed{year:02}n{number:04}"
