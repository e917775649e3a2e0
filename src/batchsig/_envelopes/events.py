"""A Nostr event's fields and id: NIP-01.

The core checks plain JSON, which is what relays send. Any other item is read here, where each flaw
gets its words, and goes to the core as plain JSON too.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, TypedDict

import msgspec
from msgspec import Meta

from batchsig._envelopes.parsers import check_events, outline_json
from batchsig._envelopes.reading import (
    MIB,
    TEXT,
    as_bytes,
    as_texts,
    check_weight,
    read_each,
    read_json,
)
from batchsig._inputs.cells import as_list, copy_cell, exact_integer
from batchsig._verdicts import events as why
from batchsig._verdicts.envelopes import Refusal
from batchsig._verdicts.ledger import Ledger

MAX_EVENT = 4 * MIB


class Event(TypedDict):
    id: str
    pubkey: str
    created_at: Annotated[int, Meta(ge=0, le=2**63 - 1)]
    kind: Annotated[int, Meta(ge=0, le=65535)]
    tags: list[Annotated[list[str], Meta(min_length=1)]]
    content: str
    sig: str


MEMBERS = tuple(Event.__annotations__)

_decode_typed = msgspec.json.Decoder(Event | list[str | Event]).decode
# msgspec's `encode` crashes where its buffer cannot grow. This raises MemoryError.
_encode_into = msgspec.json.Encoder().encode_into
_DEPTH = 4


def read_events(
    ledger: Ledger, items: Sequence[object]
) -> tuple[dict[int, tuple[bytes, bytes, bytes]], list[Any]]:
    """By index, the key, id and signature of each event whose id is right. The others are rejected.

    Also returns each item's value, or what makes it on request.
    """
    texts = as_texts(items, MAX_EVENT)
    values: list[Any] = [partial(_value, text) for text in texts]
    signed, flawed = check_events(texts)
    others = [i for i, flaw in flawed.items() if flaw == "not plain"]
    flawed = {i: flaw for i, flaw in flawed.items() if flaw != "not plain"}
    made = read_each(ledger, _make_plain, [(i, items[i]) for i in others])
    more_signed, more_flawed = check_events([text for _, text in made.values()])
    for at, (i, (event, _)) in enumerate(made.items()):
        if at in more_signed:
            signed[i], values[i] = more_signed[at], event
        else:
            flawed[i] = more_flawed[at]
    for i, flaw in flawed.items():
        ledger.reject(i, why.FLAWS[flaw])
    return signed, values


def _value(text: bytes) -> Event:
    value: Event = _unwrap(_decode_typed(text))
    return value


def _make_plain(item: object) -> tuple[Event, bytes]:
    event, text = _read(item), bytearray()
    try:
        _encode_into(event, text)
    except UnicodeEncodeError:
        raise Refusal(why.NOT_UNICODE) from None
    return event, as_bytes(bytes(text), "event", MAX_EVENT)


def _read(item: object) -> Event:
    if isinstance(item, TEXT) or not (isinstance(item, Mapping) or as_list(item) is not None):
        return _from_text(as_bytes(item, "event", MAX_EVENT))
    check_weight(item, "event", MAX_EVENT)
    given = _unwrap(item)
    with suppress(Refusal):
        return _fields(given)
    return _fields(_from_a_frame(given))


def _from_a_frame(given: Mapping[str, Any]) -> dict[str, Any]:
    """Data frames give lists as arrays, absent members as NaN, and integers in other types."""
    fields = {name: copy_cell(given[name]) for name in MEMBERS if name in given}
    for name in ("created_at", "kind"):
        try:
            if fields.get(name) is not None:
                fields[name] = exact_integer(fields[name])
        except ValueError as cause:
            raise Refusal(why.field(f"{name!r} {cause}")) from None
    return fields


def _from_text(text: bytes) -> Event:
    depth, members = outline_json(text)
    if members == len(MEMBERS) and depth <= _DEPTH:  # If it has every field, it has no more.
        try:
            event = _value(text)
        except (msgspec.DecodeError, UnicodeDecodeError):
            event = _from_any_text(text)
    else:
        event = _from_any_text(text)
    if not (event["kind"] and event["created_at"]) and b"-0" in text:
        # To some clients -0 is no integer. It decodes as 0, but as -1 it is out of range.
        _from_any_text(text.replace(b"-0", b"-1"))
    return event


def _from_any_text(text: bytes) -> Event:
    return _fields(_unwrap(read_json(text, why.NOT_JSON)))


def _unwrap(value: object) -> Any:
    if type(value) is dict:
        return value
    match as_list(value):
        case [str("EVENT"), {} as event] | [str("EVENT"), str(), {} as event]:
            return event
        case [str("EVENT"), *_]:
            raise Refusal(why.MESSAGE_SHAPE)
        case [*_]:
            raise Refusal(why.OTHER_MESSAGE)
    if isinstance(value, Mapping):
        return value
    raise Refusal(why.NO_OBJECT)


def _fields(given: Mapping[str, Any]) -> Event:
    try:
        return msgspec.convert(given, Event)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise Refusal(why.field(error)) from None
