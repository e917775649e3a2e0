"""The core's parsers of envelopes or, without the core, their twins."""

from batchsig._compiled import LOAD_ERROR, core

if LOAD_ERROR:
    from batchsig._envelopes import twins as core  # type: ignore[no-redef]

check_events = core.check_events
encode_fields = core.encode_fields
encode_objects = core.encode_objects
keccak256_each = core.keccak256_each
outline_json = core.outline_json
read_transactions = core.read_transactions
split_token = core.split_token
