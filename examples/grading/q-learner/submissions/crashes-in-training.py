class Agent:
    def __init__(self):
        self.values = {}

    def choose_action(self, state, epsilon=True):
        moves = [(heap, count) for heap in range(4) for count in range(1, state[heap] + 1)]
        return max(moves, key=lambda move: self.values.get((state, move), 0))


def train(n):
    agent = Agent()
    for _ in range(n):
        agent.choose_action([1, 3, 5, 7])  # a list cannot be part of a dictionary's key
    return agent
