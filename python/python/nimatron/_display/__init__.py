"""How values look in a notebook. The compiled classes' `_repr_svg_` and `_repr_html_` call these."""

from nimatron._display.pictures import analysis_svg, game_svg, position_svg
from nimatron._display.tables import explanation_html, match_html, review_html

__all__ = ["analysis_svg", "explanation_html", "game_svg", "match_html", "position_svg", "review_html"]
