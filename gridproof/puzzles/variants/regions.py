"""Regions that are not boxes, as setters write them."""

from collections import Counter
from collections.abc import Iterable

from gridproof.errors import InputError, require
from gridproof.puzzles.variants.layout import CellsLike, Layout, cells_of, is_whole
from gridproof.puzzles.variants.shape import Regions, Shape

RegionsLike = str | Iterable[CellsLike | Iterable[int]]


def boxes(height: int, width: int) -> Regions:
    return Shape.square(height * width).tiles(height, width)


def regions_of(written: RegionsLike, shape: Shape) -> Regions:
    """From a map with a letter for each cell and `.` for none, or from each region's cells. In reading order."""
    layout = Layout(len(shape.digits), (), (), shape=shape)
    size = len(layout.cells)
    require(isinstance(written, Iterable), "regions are a map of letters, or a list with the cells of each")
    if isinstance(written, str):
        labels = "".join(written.split())
        require(len(labels) == size, f"the map of regions has {len(labels)} cells, not {size}")
        found = {name: [at for at, label in enumerate(labels) if label == name] for name in labels if name != "."}
    else:
        found = {str(number): _indices(region, layout) for number, region in enumerate(written, 1)}
    side = layout.side
    if shape.oddities and found:  # regions may then lack some digits, but they are still of one size
        side = min(side, max(1, *map(len, found.values())))
    for name, region in found.items():
        require(len(region) == side, f"region {name} has {len(region)} cells, not {side}")
    for index, times in Counter(index for region in found.values() for index in region).items():
        require(times == 1, f"the regions name {layout.cells[index]} twice")
    return tuple(sorted(tuple(sorted(region)) for region in found.values()))


def _indices(region: object, layout: Layout) -> list[int]:
    if not isinstance(region, Iterable):
        raise InputError(f"a region is a list of cells, not {repr(region)[:40]}")
    members = cells_of(region) if isinstance(region, str) else list(region)
    if not all(map(is_whole, members)):
        members = list(layout.indices(cells_of(members)))
    require(all(each in range(len(layout.cells)) for each in members), "a region has a cell outside the grid")
    return [int(each) for each in members]  # type: ignore[arg-type]
