def is_winning(n):
    return n % 4 != 1


def take(n):
    return (n - 1) % 4 or 1
