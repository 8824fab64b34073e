"""Right, but it tries every move, so large heaps are beyond it. It also forgets lost positions."""

from functools import cache


@cache
def winning_move(heaps):
    for heap, size in enumerate(heaps):
        for count in range(1, size + 1):
            after = (*heaps[:heap], size - count, *heaps[heap + 1 :])
            if any(after) and winning_move(after) is None:
                return heap, count
    return None


def best_move(heaps):
    return winning_move(tuple(heaps))
