"""The first steps with any envelope: the limits, and JSON."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import msgspec

from batchsig._envelopes.parsers import outline_json
from batchsig._inputs.spans import weigh
from batchsig._verdicts import envelopes as why
from batchsig._verdicts.envelopes import Refusal
from batchsig._verdicts.ledger import Ledger
from batchsig._verdicts.reasons import Reason

_T = TypeVar("_T")

MIB = 1 << 20
MAX_DEPTH = 64
TEXT = (bytes, str)  # Quicker to test for than a union, and far quicker than an abstract class.

_decode = msgspec.json.Decoder().decode
_decode_object = msgspec.json.Decoder(dict).decode


def read_each(
    ledger: Ledger, read: Callable[[Any], _T], items: Iterable[tuple[int, Any]]
) -> dict[int, _T]:
    """What `read` makes of each item, by its index. Those that it refuses are rejected."""
    found = {}
    for i, item in items:
        try:
            found[i] = read(item)
        except Refusal as refusal:
            ledger.reject(i, refusal.reason)
    return found


def as_bytes(item: object, noun: str, limit: int) -> bytes:
    """Bytes, or text in UTF-8. A lone surrogate becomes bytes that no parser takes."""
    if isinstance(item, str):
        item = item[: limit + 1].encode("utf-8", "surrogatepass")
    elif not isinstance(item, bytes):
        raise Refusal(why.null(noun) if item is None else why.wrong_type(noun, item))
    if len(item) > limit:
        raise Refusal(why.too_large(noun, limit))
    return item


def as_texts(items: Iterable[object], limit: int) -> list[bytes]:
    """`as_bytes` for a column, but an item that it would refuse is empty."""
    cells = [
        item.encode("utf-8", "surrogatepass") if type(item) is str and len(item) <= limit else item
        for item in items
    ]
    return [cell if type(cell) is bytes and len(cell) <= limit else b"" for cell in cells]


def check_weight(item: object, noun: str, limit: int) -> None:
    """Refuse a dict or a list whose JSON would be too large, before anything copies it."""
    if weigh((item,), 0, 1) > limit:
        raise Refusal(why.too_large(noun, limit))


def read_json(text: bytes, malformed: Reason) -> Any:
    """The value of JSON in which no object repeats a name. The cause is added to `malformed`."""
    depth, members = outline_json(text)
    if depth > MAX_DEPTH:
        raise Refusal(why.too_deep(MAX_DEPTH))
    try:
        value = _decode(text)
    except (msgspec.DecodeError, UnicodeDecodeError) as cause:
        raise Refusal(why.because(malformed, cause)) from None
    if not (type(value) is dict and len(value) == members) and _count_members([value]) != members:
        raise Refusal(why.REPEATED_MEMBER)
    return value


def _count_members(values: Iterable[Any]) -> int:
    count = 0
    for value in values:
        if type(value) is dict:
            count += len(value) + _count_members(value.values())
        elif type(value) is list:
            count += _count_members(value)
    return count


def read_objects(texts: Sequence[bytes]) -> list[dict[str, Any]] | None:
    """What `read_object` gives for each text, or None if it would refuse any.

    One outline serves for all. It is right as far as the first malformed text, where decoding
    stops; and no text has fewer members than its value, so equal sums show that none has more.
    """
    depth, members = outline_json(b"".join(texts))
    if depth > MAX_DEPTH:
        return None
    try:
        values = list(map(_decode_object, texts))
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    return values if sum(map(len, values)) == members or _count_members(values) == members else None


def read_object(text: bytes, malformed: Reason) -> dict[str, Any]:
    if type(value := read_json(text, malformed)) is not dict:
        raise Refusal(malformed)
    return value
