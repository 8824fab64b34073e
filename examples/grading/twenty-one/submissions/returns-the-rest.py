def is_winning(n):
    return n % 4 != 1


def take(n):
    return n - ((n - 1) % 4 or 1)


n = int(input("How many objects? "))
print("I leave", take(n))
