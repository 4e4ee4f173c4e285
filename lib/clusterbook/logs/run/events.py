"""TensorBoard's event files, as a table of the training loss and of the scalars that have a role."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.files import note_input
from clusterbook.logs.run.log import Log
from clusterbook.logs.run.table import ROLES, table_log
from clusterbook.tables import Notes
from clusterbook.tables.columns import listed, split_unit

# Scalars of evaluation, and those that Megatron-LM plots against samples
NOT_A_STEP = re.compile(r"(?i)[ _]vs[ _]|(\b|_)(val|valid\w*|eval\w*|test)(\b|_)")
HEAD = struct.Struct("<QI")  # of a record: its length, and a checksum of that


def read_event_log(path: Path, notes: Notes) -> Log | None:
    """The steps of the scalar that is logged most often, a loss if there is one. None if no training is logged."""
    points: dict[str, list[tuple[float, int, float]]] = defaultdict(list)
    tags = set()
    for event in _events(path, notes):
        for value in event.summary.value:
            tags.add(value.tag)
            if _role(value.tag) or (not points and not NOT_A_STEP.search(value.tag)) or value.tag in points:
                points[value.tag].append((event.wall_time, event.step, _scalar(value)))
    if not points:
        return None
    main = max(points, key=lambda tag: (_role(tag) == "loss", len(points[tag])))
    steps = pd.DataFrame(points[main], columns=["time", "step", "loss"], dtype=float)
    used = {role: tag for tag in reversed(points) if (role := _role(tag)) not in ("", "loss")}
    for role, tag in used.items():
        steps[role] = steps["step"].map({step: value for _, step, value in points[tag]})
    read = [main, *used.values()]
    notes.understood.append(f"{path.name} as TensorBoard events of {', '.join(read)}")
    if others := sorted(tags.difference(read)):
        notes.understood[-1] += f"; passed over: {listed(others)}"
    return table_log(path.name, steps, "wall", (), notes)


@cache
def _role(tag: str) -> str:
    if NOT_A_STEP.search(tag):
        return ""
    name = split_unit(tag.rpartition("/")[2])[0]
    fitting = (role for role in ("batch", "tokens", "samples") if re.fullmatch("|".join(ROLES[role].split()), name))
    return next(fitting, "loss" if "loss" in tag.lower() else "")


def _scalar(value: Any) -> float:
    """PyTorch writes a plain number, and TensorFlow 2 a tensor of one."""
    if value.HasField("simple_value"):
        return value.simple_value
    packed = value.tensor.tensor_content
    plain = [*value.tensor.float_val, *value.tensor.double_val]
    return next(iter(np.frombuffer(packed, "<f4") if len(packed) == 4 else plain), np.nan)


def _events(path: Path, notes: Notes) -> Iterator[Any]:
    """Each whole record. A job that is running, or was killed, leaves part of one at the end."""
    from google.protobuf.message import DecodeError
    from tensorboardX.proto.event_pb2 import Event

    note_input(path)
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            while len(head := file.read(HEAD.size)) == HEAD.size:
                length = HEAD.unpack(head)[0]
                if file.tell() + length > size:
                    raise DecodeError
                yield Event.FromString(file.read(length))
                file.read(4)  # the checksum of the data
    except DecodeError:
        notes.warnings.append(f"{path.name} is cut short or damaged, and is read up to there.")
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
