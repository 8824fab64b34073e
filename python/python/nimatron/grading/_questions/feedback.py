"""Shows the smallest position for each way in which a submission failed."""

from __future__ import annotations

import ast
import textwrap

from nimatron._core import BudgetExceeded, Position, _explanation_text
from nimatron._shared.words import plural

from .._sandbox._inside.names import free_names
from .._text import brief
from .part import Part
from .question import Case
from .space import size

_MOST_EXAMPLES = 3


def explain(part: Part, failed: list[Case], *, one_cause: bool) -> str:
    """Feedback on the cases that were not right. With one cause, one of its wrong answers is enough."""
    smallest: dict[str, Case] = {}
    for case in sorted((case for case in failed if case.reply.asked), key=lambda case: size(case.position)):
        smallest.setdefault(case.reply.failure if one_cause else case.problem, case)
    blocks = [
        _example(part, case, first=index == 0)
        for index, case in enumerate(list(smallest.values())[:_MOST_EXAMPLES])
    ]
    unasked = [case.reply for case in failed if not case.reply.asked]
    if unasked:
        left = plural(len(unasked), part.question.unit)
        blocks.append(f"{unasked[0].detail}\nThat left {left} without an answer.")
    return "\n\n".join(blocks)


def _example(part: Part, case: Case, *, first: bool) -> str:
    position, reply = case.position, case.reply
    if case.problem == "missing":
        return case.detail
    asked = _call_text(part, position)
    steps = reply.steps.splitlines()
    if reply.failure:
        lines = [
            *steps,
            "That failed:" if part.hooks.function else f"{asked} failed:",
            _indented(case.detail),
        ]
    else:
        lines = [f"{asked} {'printed' if part.run else 'returned'} {reply.shown}"]
        if part.hooks.function:
            repeats = not reply.shown or reply.steps.endswith(f" returned {reply.shown}")
            lines = steps if repeats else [*steps, f"So your answer is {reply.shown}"]
        if part.run and reply.printed and not part.takes_whole_output:
            lines = [f"{asked} printed:", _indented(reply.printed), f"That was read as {reply.shown}"]
        elif part.run and "\n" in reply.printed:
            lines = [f"{asked} printed:", _indented(reply.printed)]
        if case.detail:
            lines.append(f"That is not legal: {case.detail}." if case.problem == "illegal" else case.detail)
        lines += part.question.correction(case, program=bool(part.run))
        if first and case.problem != "unreadable" and part.question.is_about_winning:
            lines += why(position)
    if reply.printed.strip() and (reply.failure or not part.run):
        lines += ["The last that your code printed:", _indented(reply.printed.strip("\n"))]
    heading = "Smallest failing position" if first else "Also"
    return f"{heading}: {brief(position)}\n" + _indented("\n".join(lines))


def _indented(text: str) -> str:
    return textwrap.indent(text, "  ")


def _call_text(part: Part, position: Position) -> str:
    """The call or command, written out so that the student can repeat it."""
    if part.run:
        text = part.program_input([position], header=False)
        if part.input == "arguments":
            return brief(" ".join([part.run, *text.split()]))
        return f"{part.run}, given {brief(repr(text))}{' in a batch' * (part.input == 'batch')},"
    names, call = part.arguments(position), ast.parse(part.function, mode="eval")
    given = {node for node in free_names(call) if node.id in names}

    class Fill(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return ast.Name(brief(repr(names[node.id]))) if node in given else node

    return ast.unparse(Fill().visit(call))


def why(position: Position) -> list[str]:
    """The engine's explanation, as lines of feedback."""
    try:
        return ["Why:", _indented(_explanation_text(position.explain(), answer_apart=False))]
    except BudgetExceeded:  # the marks do not depend on it
        return []
