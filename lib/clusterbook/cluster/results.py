"""What an answer is made of: named values, each declared with its unit, meaning, direction and evidence."""

from typing import Any, Literal, NamedTuple

Answer = dict[str, Any]


class Result(NamedTuple):
    """All that is known of a result before it is worked out.

    Its evidence is `measured` if the validation report sets it beside a measurement. Another's estimate is not one, nor
    is a check of one part. It is `assumed` if it is a ratio or a product of a few inputs, and so only restates them.
    """

    unit: str
    meaning: str
    better: Literal["higher", "lower", ""] = ""
    evidence: Literal["measured", "modelled", "assumed"] = "modelled"
