"""The core's parsers of envelopes or, without the core, their twins."""

from batchsig._compiled import LOAD_ERROR, core

if LOAD_ERROR:
    from batchsig._envelopes import twins as core  # type: ignore[no-redef]

check_event = core.check_event
outline_json = core.outline_json
read_transaction = core.read_transaction
split_token = core.split_token
