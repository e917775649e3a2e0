"""Verification of Dask data frames, one partition at a time. Needs `batchsig[dask]`."""

import re
import warnings
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from cryptography.hazmat.primitives.serialization import Encoding

from batchsig import BatchVerifier, PublicKey
from batchsig._extras import require
from batchsig._inputs.columns import as_column, read_cells
from batchsig._inputs.encodings import BINARY_ENCODINGS, DECODERS
from batchsig._kinds import KINDS, Kind
from batchsig._rows.chunks import Chunk
from batchsig._rows.judge import Judge
from batchsig._rows.names import is_flat, locate_columns
from batchsig._rows.table import Selector

require("dask", "batchsig.dask")

if TYPE_CHECKING:
    import dask.dataframe as dd
    import pandas as pd


__all__ = ["verify"]

_DETAILS = {"valid": "bool", "code": "string", "value": "object"}


def verify(
    frame: "dd.DataFrame",
    verifier: Any,
    *,
    key: object = None,
    key_field: str = "public_key",
    message_field: str = "message",
    signature_field: str = "signature",
    encoding: str | None = None,
    message_encoding: str | None = None,
    scheme_field: str = "scheme",
    field: str | None = None,
    issuer: object = None,
    issuer_field: str = "issuer",
    now: float | datetime | None = None,
    details: bool = False,
) -> "dd.Series | dd.DataFrame":
    """Return a lazy Series of verdicts, named `valid`, with the frame's index and partitions.

    Args:
        frame: A row for each item. A null, or text that cannot be decoded, is invalid.
        verifier: Of any class. It is sent to the workers, which need batchsig installed.
        key: One public key for all rows, in place of the key column.
        key_field, message_field, signature_field: The names of the columns.
        encoding: How columns of text hold bytes: hex, base64, base64url or base58.
        message_encoding: The same for messages alone, which may also be text.
        scheme_field: For a `MixedVerifier`, the column of labels.
        field: The column of envelopes, if not "token", "transaction", "event" or "certificate".
            A frame without it may have a column for each member of a transaction or an event.
        issuer, issuer_field: For certificates, one issuer or `Issuers` for all rows, or a column.
        now: For tokens, the time to judge them at. The default is when each partition is computed.
        details: Return a DataFrame of `valid`, the reason's `code`, and the envelope's `value`.
    """
    import dask.dataframe as dd

    if not isinstance(frame, dd.DataFrame):
        raise TypeError(
            f"frame must be a Dask DataFrame, not {type(frame).__name__}; "
            "pass the columns of any other table to verifier.verify()"
        )
    kind = next((each for each in KINDS if isinstance(verifier, each.verifier_class())), None)
    if kind is None:
        raise TypeError(f"verifier must be one of batchsig's, not {type(verifier).__name__}")
    for name, value, known in (
        ("encoding", encoding, BINARY_ENCODINGS),
        ("message_encoding", message_encoding, tuple(DECODERS)),
    ):
        if value is not None and value not in known:
            raise ValueError(f"{name} must be one of {', '.join(known)}, not {value!r}")
    names = {
        "key_field": key_field,
        "message_field": message_field,
        "signature_field": signature_field,
        "scheme_field": scheme_field,
        "issuer_field": issuer_field,
        "field": field,
    }
    encodings = {"message": message_encoding or encoding}
    fixed = _for_all_rows(verifier, kind, key=key, issuer=issuer, now=now)
    fields = [
        Selector(
            role,
            names[role.option] or role.column,
            encodings.get(role.name, encoding),
            bare=field is None,
        )
        for role in kind.roles
        if role.argument not in fixed
    ]
    columns = list(frame.columns)
    if flat := is_flat(kind, fields[0], titles := list(map(str, columns))):
        chosen = {name: columns[i] for name, i in locate_columns(kind, fields, titles)[0].items()}
    else:
        chosen = {each.name: each.name for each in fields}
        for each in fields:
            if (count := columns.count(each.name)) != 1:
                problem = f"{'several columns' if count else 'no column'} {each.name!r}"
                raise ValueError(f"{problem} among {columns}; pass {each.role.option}=")
    judge = Judge(partial(verifier.verify, **fixed), kind, fields, keep_values=details)
    meta = _DETAILS if details else ("valid", bool)
    verdicts: dd.Series | dd.DataFrame = frame[list(chosen.values())].map_partitions(
        _verify_partition, judge, list(chosen), flat, meta=meta
    )
    return verdicts


def _for_all_rows(verifier: Any, kind: Kind, **given: Any) -> dict[str, object]:
    """The arguments of `verify` that are not columns, in forms that can be pickled."""
    arguments = {role.name: role.argument for role in kind.roles if role.shared}
    arguments |= {name: name for name in kind.options}
    given = {name: value for name, value in given.items() if value is not None}
    for name in given:
        if name not in arguments:
            raise ValueError(f"{name} has no effect on a {type(verifier).__name__}; leave it out")
    if "key" in given and isinstance(verifier, BatchVerifier):
        given["key"] = PublicKey(verifier.scheme, given["key"])
    if hasattr(given.get("issuer"), "public_bytes"):
        given["issuer"] = given["issuer"].public_bytes(Encoding.DER)
    return {arguments[name]: value for name, value in given.items()}


def _is_repr(cell: object) -> bool:
    return isinstance(cell, str) and re.match(r"\{'|\[(\]|[\[{]'|'|array\()", cell) is not None


def _verify_partition(partition: "pd.DataFrame", judge: Judge, names: list[str], flat: bool) -> Any:
    import pandas as pd

    table = {
        name: read_cells(as_column(each, name, any_type=True))
        for name, (_, each) in zip(names, partition.items(), strict=True)
    }
    if flat:
        columns = [
            [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
        ]
    else:
        columns = [table[field.name] for field in judge.fields]
    for field, cells in zip(judge.fields, columns, strict=True):
        # Dask may have turned bytes into text, so to guess at hex could verify another message.
        if not field.encoding and field.role.bytes_only and str in map(type, cells):
            raise TypeError(
                f"column {field.name!r} holds text; pass encoding= or message_encoding=, or if it "
                "held bytes, set Dask's dataframe.convert-string to False"
            )
    found = judge(Chunk(judge.fields).add(columns))
    for name, cells in table.items() if judge.kind.signature_members else ():
        texts = (cells[each.offset] for each in found.invalid)
        if name not in judge.kind.text_members and any(map(_is_repr, texts)):
            warnings.warn(
                f"column {name!r} holds lists or dicts as text, which makes rows invalid; parse "
                "it, or if Dask made the text, set its dataframe.convert-string to False",
                stacklevel=1,
            )
    if not judge.keep_values:
        return pd.Series(found.valid, partition.index, bool, "valid")
    details = zip(_DETAILS.items(), (found.valid, found.codes, found.values), strict=True)
    frame = pd.DataFrame({name: pd.Series(cells, dtype=dtype) for (name, dtype), cells in details})
    return frame.set_axis(partition.index)
