def best_move(heaps):
    largest = max(heaps)
    return heaps.index(largest) + 1, largest
