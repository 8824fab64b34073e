"""An exact engine for Nim and every impartial game.

>>> import nimatron
>>> nimatron.Position("nim 3 5 7").is_win()
True
"""

from nimatron._core import (PRESETS, BOTS, NimatronError, InvalidPosition, IllegalMove, InvalidArgument, BudgetExceeded, CycleError, Budget, Ruleset, rulesets, heap_label, Take, Move, LegalMoves, Component, Position, Analysis, Row, BinaryTable, Explanation, Judgement, Review, Bot, Game, MatchResult, match, Values, Sequence, sequence, Solver, Nimber, best_moves, nim, subtraction, moore, octal, kayles, dawsons_kayles, dawsons_chess, officers, grundy, lasker, squares, half, staircase, wythoff, fibonacci, turtles, mock_turtles, ruler, __version__,)

__all__ = ["PRESETS", "BOTS", "NimatronError", "InvalidPosition", "IllegalMove", "InvalidArgument", "BudgetExceeded", "CycleError", "Budget", "Ruleset", "rulesets", "heap_label", "Take", "Move", "LegalMoves", "Component", "Position", "Analysis", "Row", "BinaryTable", "Explanation", "Judgement", "Review", "Bot", "Game", "MatchResult", "match", "Values", "Sequence", "sequence", "Solver", "Nimber", "best_moves", "nim", "subtraction", "moore", "octal", "kayles", "dawsons_kayles", "dawsons_chess", "officers", "grundy", "lasker", "squares", "half", "staircase", "wythoff", "fibonacci", "turtles", "mock_turtles", "ruler", "__version__",]
