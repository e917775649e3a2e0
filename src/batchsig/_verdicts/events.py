"""Why a Nostr event is invalid."""

from batchsig._verdicts.reasons import Reason
from batchsig._verdicts.reasons import ReasonCode as Code

NOT_JSON = Reason(Code.EVENT_ENCODING, "the event cannot be read")
NO_OBJECT = Reason(Code.EVENT_ENCODING, "the event is not a JSON object")
OTHER_MESSAGE = Reason(Code.EVENT_ENCODING, 'the item is a list that does not begin with "EVENT"')
MESSAGE_SHAPE = Reason(
    Code.EVENT_ENCODING, 'the message is not ["EVENT", event] or ["EVENT", subscription, event]'
)
NOT_UNICODE = Reason(Code.EVENT_FIELD, "the event's text has a lone surrogate: no Unicode")

# By the words that `check_events` gives.
FLAWS = {
    "key hex": Reason(Code.EVENT_FIELD, "the event's 'pubkey' is not 64 digits of lower-case hex"),
    "signature hex": Reason(
        Code.EVENT_FIELD, "the event's 'sig' is not 128 digits of lower-case hex"
    ),
    "wrong id": Reason(Code.WRONG_ID, "the event's 'id' is not the hash of its fields"),
}


def field(cause: object) -> Reason:
    return Reason(Code.EVENT_FIELD, f"a field of the event is malformed: {cause}")
