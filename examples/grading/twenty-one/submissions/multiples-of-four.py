def is_winning(n):
    return n % 4 != 0


def take(n):
    return n % 4 or 1
