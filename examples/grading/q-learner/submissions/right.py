import random
from collections import defaultdict


def actions(state):
    return [(heap, count) for heap, size in enumerate(state) for count in range(1, size + 1)]


class Agent:
    def __init__(self, rate=0.5, exploring=0.3):
        self.values = defaultdict(float)
        self.rate = rate
        self.exploring = exploring

    def choose_action(self, state, epsilon=True):
        if epsilon and random.random() < self.exploring:
            return random.choice(actions(state))
        state = tuple(state)
        return max(actions(state), key=lambda action: self.values[state, action])

    def learn(self, state, action, after):
        # The next position is the opponent's, so its value counts against this move.
        target = -max((self.values[after, reply] for reply in actions(after)), default=1)
        self.values[state, action] += self.rate * (target - self.values[state, action])


def train(n):
    agent = Agent()
    for _ in range(n):
        state = (1, 3, 5, 7)
        while any(state):
            heap, count = agent.choose_action(state)
            after = (*state[:heap], state[heap] - count, *state[heap + 1 :])
            agent.learn(state, (heap, count), after)
            state = after
    return agent
