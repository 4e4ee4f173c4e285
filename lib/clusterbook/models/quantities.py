"""Names for the SI quantities in model signatures. Each is a float, or an array that broadcasts."""

from typing import Annotated, Any, TypeAlias

# numpy's stubs cannot express "a float or an array, and the same out", so the names carry the meaning.
# The unit beside each is the one in which `explain` shows it.
Number: TypeAlias = Any
Count: TypeAlias = Annotated[Number, "count"]
Fraction: TypeAlias = Annotated[Number, "fraction"]
Seconds: TypeAlias = Annotated[Number, "s"]
PerSecond: TypeAlias = Annotated[Number, "/s"]
Bytes: TypeAlias = Annotated[Number, "B"]
BytesPerSecond: TypeAlias = Annotated[Number, "B/s"]
Flops: TypeAlias = Annotated[Number, "FLOP"]
FlopsPerSecond: TypeAlias = Annotated[Number, "FLOP/s"]
Watts: TypeAlias = Annotated[Number, "W"]
Joules: TypeAlias = Annotated[Number, "J"]
Metres: TypeAlias = Annotated[Number, "m"]

HOUR, DAY, YEAR = 3600, 86_400, 365.25 * 86_400  # seconds
TINY = 1e-100  # a floor for divisors that are zero when nothing fails, or nothing trains
