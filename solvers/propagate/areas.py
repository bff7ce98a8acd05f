"""The filter for connected areas, and the reason why one cannot be joined up; see `filters`.

An area's `data` is its size, or 0 for any; the values that make each variable a member; where each variable's
neighbours start, and the last one's end; and then those neighbours.

A *piece* is a connected set of sure members. The *distance* from it to a place is the fewest further members that would
have to be added to get there.
"""

from typing import NamedTuple

from gridproof.kernels.kernel import Array, inline, kernel

SIZE, MEMBERS = 0, 1
#: A place's standing. Sure members count as `_DONE` once their piece has been looked at.
_OUT, _OPEN, _SURE, _DONE = range(4)


class _Room(NamedTuple):
    standing: Array
    distance: Array
    seen_in: Array  # the last flood that got here
    reached: Array
    queue: Array


class _Flood(NamedTuple):
    reached: int
    sure: int
    in_piece: int
    doors: int  # open places beside the piece
    a_door: int
    is_cut_short: bool


@inline
def _survey(room: _Room, masks: Array, places: int, data: Array) -> tuple[int, int]:
    """The numbers of sure members and of possible ones."""
    sure = possible = 0
    for place in range(places):
        may_be, must_be = masks[place] & data[MEMBERS + place] != 0, masks[place] & ~data[MEMBERS + place] == 0
        room.standing[place], room.seen_in[place] = may_be + must_be, -1
        sure, possible = sure + must_be, possible + may_be
    return sure, possible


@inline
def _flood(room: _Room, places: int, data: Array, source: int, furthest: int) -> _Flood:
    """From the source's piece, the nearest places first: a sure member goes to the front of the queue."""
    head, tail, starts = places, places + 1, data[MEMBERS + places :]
    reached, sure, in_piece, doors, a_door, is_cut_short = 0, 0, 0, 0, 0, False
    room.queue[head], room.distance[source], room.seen_in[source] = source, 0, source
    while head < tail:
        place = room.reached[reached] = room.queue[head]
        head, reached, distance = head + 1, reached + 1, room.distance[place]
        sure += room.standing[place] >= _SURE
        if distance == 0:
            room.standing[place], in_piece = _DONE, in_piece + 1
        for other in data[starts[place] : starts[place + 1]]:
            if room.seen_in[other] == source or room.standing[other] == _OUT:
                continue
            if room.standing[other] >= _SURE:
                head -= 1
                room.queue[head], room.distance[other], room.seen_in[other] = other, distance, source
            elif distance < furthest:
                room.queue[tail], room.distance[other], room.seen_in[other] = other, distance + 1, source
                tail += 1
                doors, a_door = doors + (distance == 0), other if distance == 0 else a_door
            else:
                is_cut_short = True
    return _Flood(reached, sure, in_piece, doors, a_door, is_cut_short)


@kernel
def area(masks: Array, places: int, data: Array, scratch: Array) -> bool:
    """Each piece must get to the others and have room to grow. This stops at the first that rules out anything."""
    room = _Room(scratch, scratch[places:], scratch[2 * places :], scratch[3 * places :], scratch[4 * places :])
    sure, possible = _survey(room, masks, places, data)
    size, is_first = data[SIZE], True
    if size and not sure <= size <= possible:
        return False
    for source in range(places):
        if room.standing[source] != _SURE:
            continue
        goes_all_the_way, is_first = size > 0 or is_first, False
        flood = _flood(room, places, data, source, size - sure if size else places if goes_all_the_way else 1)
        if goes_all_the_way and (flood.sure < sure or flood.reached < size):
            return False
        if goes_all_the_way and flood.reached < possible:
            for place in range(places):
                masks[place] &= -1 if room.seen_in[place] == source else ~data[MEMBERS + place]
            return True
        if sure < size == possible:
            for place in range(places):
                masks[place] &= data[MEMBERS + place] if room.standing[place] == _OPEN else -1
            return True
        if flood.doors == 1 and flood.in_piece < max(sure, size):
            masks[flood.a_door] &= data[MEMBERS + flood.a_door]
            return True
    return True


@kernel
def widen_cut_off(masks: Array, roots: Array, places: int, data: Array, scratch: Array) -> None:
    """The masks allow no area. Keep only the members and the walls that show it, for the piece with the least room."""
    room = _Room(scratch, scratch[places:], scratch[2 * places :], scratch[3 * places :], scratch[4 * places :])
    sure, possible = _survey(room, masks, places, data)
    size, starts = data[SIZE], data[MEMBERS + places :]
    furthest = size - sure if size else places
    if size and not sure <= size <= possible:
        for place in range(places):
            is_needed = room.standing[place] == (_SURE if sure > size else _OUT)
            masks[place] = _as_it_stands(roots, data, room, place) if is_needed else roots[place]
        return
    source, least = 0, places + 1
    for place in range(places):
        if room.standing[place] == _SURE:
            flood = _flood(room, places, data, place, furthest)
            if (flood.sure < sure or flood.reached < size) and flood.reached < least:
                source, least = place, flood.reached
    room.seen_in[:places] = -1
    flood = _flood(room, places, data, source, furthest)
    needs_another = flood.reached >= size
    for place in range(places):
        is_sure, is_beyond = room.standing[place] >= _SURE, room.seen_in[place] != source
        is_needed = place == source or (is_sure and (flood.is_cut_short or (is_beyond and needs_another)))
        needs_another &= not (is_sure and is_beyond)
        masks[place] = _as_it_stands(roots, data, room, place) if is_needed else roots[place]
    for place in room.reached[: flood.reached]:
        if room.distance[place] < furthest or not flood.is_cut_short:
            for other in data[starts[place] : starts[place + 1]]:
                if room.standing[other] == _OUT:
                    masks[other] = _as_it_stands(roots, data, room, other)


@inline
def _as_it_stands(roots: Array, data: Array, room: _Room, place: int) -> int:
    return int(roots[place] & (~data[MEMBERS + place] if room.standing[place] == _OUT else data[MEMBERS + place]))
