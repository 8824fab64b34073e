def best_move(heaps):
    nim_sum = 0
    for size in heaps:
        nim_sum ^= size
    for heap, size in enumerate(heaps):
        if size & (1 << nim_sum.bit_length() >> 1):
            return heap, size - (size ^ nim_sum)
    return heaps.index(max(heaps)), 1
