import random


class Agent:
    def choose_action(self, state, epsilon=True):
        heap = random.choice([heap for heap, size in enumerate(state) if size])
        return heap, random.randint(1, state[heap])


def train(n):
    return Agent()
