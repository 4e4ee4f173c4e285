"""Numbers for the names in a stream, in order of first sight."""

import numpy as np
import pyarrow as pa

from clusterbook.models.compiled import kernel

FNV_OFFSET, FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # a product with this spreads a hash over its high bits
SLOT = np.dtype([("hash", np.uint64), ("number", np.int32)])  # a hash of 0 marks a free slot


class Numbering:
    """Keeps a 64-bit hash of each name, so that long names cost no more than short ones.

    Among a hundred million names, the chance that any two are taken for one is 0.03%.
    """

    def __init__(self) -> None:
        self.slots = np.zeros(0, SLOT)
        self.count = 0

    def of(self, names: pa.Array | pa.ChunkedArray) -> np.ndarray:
        self._make_room(self.count + len(names))
        numbers, self.count = _look_up(_hashes(*characters_of(names)), self.slots, self.count)
        return numbers

    def _make_room(self, names: int) -> None:
        if names > 0.7 * len(self.slots):
            known = self.slots[self.slots["hash"] != 0]
            in_order = np.empty(self.count, np.uint64)
            in_order[known["number"]] = known["hash"]
            self.slots = np.zeros(1 << (2 * names).bit_length(), SLOT)
            _look_up(in_order, self.slots, 0)


def characters_of(texts: pa.Array | pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """For a compiled loop: the bytes of the texts, and where the first starts and each ends."""
    whole = (texts if isinstance(texts, pa.Array) else texts.combine_chunks()).cast(pa.large_string())
    _, offsets, characters = whole.buffers()
    return np.frombuffer(characters, np.uint8), np.frombuffer(offsets, np.int64)[whole.offset :][: len(whole) + 1]


@kernel
def _hashes(characters: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """FNV-1a of the characters between each end and the next."""
    hashes = np.empty(len(ends) - 1, np.uint64)
    for name in range(len(hashes)):
        value = FNV_OFFSET
        for at in range(ends[name], ends[name + 1]):
            value = (value ^ np.uint64(characters[at])) * FNV_PRIME
        hashes[name] = max(value, np.uint64(1))
    return hashes


@kernel
def _look_up(hashes: np.ndarray, slots: np.ndarray, count: int) -> tuple[np.ndarray, int]:
    """The number of each hash, and how many are known afterwards. A new one takes the first free slot from its own."""
    numbers, last = np.empty(len(hashes), np.int32), len(slots) - 1
    for name in range(len(hashes)):
        at = np.int64((hashes[name] * GOLDEN) >> np.uint64(32)) & last
        while slots[at]["hash"] != hashes[name] and slots[at]["hash"] != 0:
            at = (at + 1) & last
        if slots[at]["hash"] == 0:
            slots[at]["hash"], slots[at]["number"] = hashes[name], count
            count += 1
        numbers[name] = slots[at]["number"]
    return numbers, count
