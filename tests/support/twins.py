"""Holds the core's parsers of envelopes to their twins."""

from batchsig import _core
from batchsig._envelopes import twins
from batchsig._envelopes.reading import read_object
from batchsig._envelopes.transaction_objects import encode_object
from batchsig._verdicts.transactions import NOT_JSON


def compare_with_twins(inputs):
    inputs, backend = list(inputs), _core.backends()[0]
    for data in inputs:
        assert _core.split_token(data) == twins.split_token(data)
        assert _core.outline_json(data) == twins.outline_json(data)
    assert _core.read_transactions(inputs, backend) == twins.read_transactions(inputs, backend)
    assert _core.check_events(inputs) == twins.check_events(inputs)
    for i, given in _core.encode_objects(inputs).items():
        assert given == encode_object(read_object(inputs[i], NOT_JSON))
