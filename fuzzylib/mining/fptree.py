"""An FP-tree that is exact for fuzzy degrees.

Adding degrees up in a shared node would be wrong, since min(sum, sum) is not sum(min). So a node
is keyed by its term and its degree, and counts the transactions that pass through it. In a
conditional tree, paths also part at the root by their cap: the degree of the suffix.

The tree is stored in the paths themselves. A path runs from its leaf, the rarest term, to the
root, and a node is the entry of the first path that reached it; the same entry in later paths
has weight 0. A node's way to the root is then one run of memory and not a chain of pointers.
The header table lists those runs for each term: its conditional pattern base.
"""

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.rows import HASH_MULTIPLIER
from fuzzylib.mining.sparse import PATH, Entries, HeaderTable, link, set_path

_HASH_PRIME = 1_000_003
"""Combines a node's parent, term and degree into one number."""


@kernel
def build_tree(entries: Entries, paths: np.ndarray, terms: int, product: bool) -> HeaderTable:
    """The header table of the FP-tree of some paths."""
    return link(entries, paths, insert_paths(entries, paths), terms, product, np.bool_(False))


@kernel
def insert_paths(entries: Entries, paths: np.ndarray) -> np.ndarray:
    """Insert each path from the root down, and return each entry's weight as a node.

    A node's first child is the entry before it. Other children, one for each path at most, are
    found in a hash table by their parent, term and degree.
    """
    weights = np.zeros(len(entries.terms), np.uint32)
    is_leaf = np.zeros(len(entries.terms), np.bool_)
    slots = 4
    while slots < 2 * len(paths):
        slots *= 2
    # A slot of `children` holds its entry plus 1, so that 0 can mean a free slot.
    parents, children = np.empty(slots, np.int64), np.zeros(slots, np.int64)
    for path in paths:
        # Each cap has a root of its own, which a negative number stands for.
        node, first = -1 - np.int64(path["cap"]), np.int64(path["first"])
        entry = np.int64(path["stop"]) - 1
        while entry >= first:
            if node >= 0 and not is_leaf[node] and _same(entries, node - 1, entry):
                node -= 1
            else:
                slot = _find_child(entries, parents, children, node, entry)
                if children[slot] == 0:
                    parents[slot], children[slot] = node, entry + 1
                    is_leaf[first] = True
                    break
                node = children[slot] - 1
            weights[node] += path["weight"]
            entry -= 1
        for new in range(first, entry + 1):
            weights[new] = path["weight"]
    return weights


@kernel_step
def _same(entries: Entries, a: int, b: int) -> bool:
    return entries.terms[a] == entries.terms[b] and entries.degrees[a] == entries.degrees[b]


@kernel_step
def _find_child(
    entries: Entries, parents: np.ndarray, children: np.ndarray, node: int, entry: int
) -> int:
    """The slot of the node's child that equals `entry`, or the free slot where it belongs."""
    key = (node * _HASH_PRIME + entries.terms[entry]) * _HASH_PRIME + entries.degrees[entry]
    slot = (key * HASH_MULTIPLIER >> 32) & (len(children) - 1)
    while children[slot] and not (
        parents[slot] == node and _same(entries, children[slot] - 1, entry)
    ):
        slot = (slot + 1) & (len(children) - 1)
    return slot


@kernel
def restrict(entries: Entries, base: np.ndarray, ranks: np.ndarray) -> tuple[Entries, np.ndarray]:
    """A copy of the paths in which term t is renamed `ranks[t]`, or left out if that is -1."""
    room = np.int64(1)
    for path in base:
        room += np.int64(path["stop"]) - np.int64(path["first"])
    terms, degrees = np.empty(room, np.uint32), np.empty(room, np.uint32)
    paths, size, count = np.empty(len(base), PATH), 0, 0
    for path in base:
        first = size
        for entry in range(path["first"], path["stop"]):
            rank = ranks[entries.terms[entry]]
            terms[size], degrees[size] = rank, entries.degrees[entry]
            size += rank >= 0  # This keeps the entry without a branch.
        if size - first > 1:  # Single terms are counted already, so a path needs two to matter.
            set_path(paths[count], first, size, path["cap"], path["weight"])
            count += 1
        else:
            size = first
    return Entries(terms[:size], degrees[:size]), paths[:count]
