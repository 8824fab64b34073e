def best_move(heaps):
    large = [heap for heap, size in enumerate(heaps) if size > 1]
    if len(large) == 1:
        # Leave an odd number of single objects.
        keep = 1 - heaps.count(1) % 2
        return large[0], heaps[large[0]] - keep
    nim_sum = 0
    for size in heaps:
        nim_sum ^= size
    for heap, size in enumerate(heaps):
        if size ^ nim_sum < size:
            return heap, size - (size ^ nim_sum)
    return heaps.index(max(heaps)), 1
