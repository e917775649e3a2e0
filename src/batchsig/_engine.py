"""The contracts that both the core and the reference fulfil."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, Protocol, TypeAlias

from batchsig._curves import Curve


class Fault(IntEnum):
    """Why an item is invalid. cpp/algorithm/fault.hpp mirrors these values.

    An item with several faults reports the lowest, except that MISMATCH comes last. An R that is no
    point of the group is a MISMATCH, since not every algorithm looks for that point.
    """

    NONE = 0
    MISMATCH = 1
    KEY_NULL = 2
    KEY_ENCODING = 3  # Wrong length or prefix.
    KEY_RANGE = 4  # A coordinate outside the field; on Ed25519, any non-canonical encoding.
    KEY_OFF_CURVE = 5
    KEY_SUBGROUP = 6
    KEY_SMALL_ORDER = 7
    SIGNATURE_NULL = 8
    SIGNATURE_ENCODING = 9  # Wrong length or prefix, or not strict DER with lengths below 256.
    SIGNATURE_RANGE = 10  # r, s or a coordinate of R; a negative DER integer too.
    HIGH_S = 11
    RECOVERY_ID = 12  # v has no meaning, or r + j n is outside the field.
    NONCE_ENCODING = 13  # Ed25519: R is not canonical, and the policy cares.
    NONCE_SMALL_ORDER = 14
    MESSAGE_NULL = 15
    DIGEST_LENGTH = 16


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A verifier's options, validated, in their canonical spelling and with defaults filled in."""

    curve: Curve
    family: Literal["ecdsa", "ed25519", "bip340"]
    # auto, individual, table, N, N', S1, S1', S2, S2', SP, accelerated or montgomery.
    algorithm: str
    # numeric, seminumeric, ladder or none. Only batch equations read these two.
    randomizer: str
    randomizer_bits: int
    # Signatures in one equation; 0, with N' and auto, for as many as the chunk holds.
    sub_batch: int
    # ECDSA: sha224, sha256, sha384, sha512, sha256d, keccak256, prehashed (a digest of a permitted
    # length) or digest (the caller has hashed the message; any length). Otherwise empty.
    hash: str
    # ECDSA: der, raw, recoverable, point or ethereum. Otherwise empty.
    signature_format: str
    low_s: bool
    # Always "standard" for BIP-340.
    policy: str
    # avx512ifma, avx2, portable or python.
    backend: str
    cache_bytes: int


# None is a null. A key is SEC1 or bare x then y for ECDSA, and 32 bytes otherwise.
Column: TypeAlias = Sequence[bytes | None]

# One Fault per item; items decided by each algorithm; equations checked; fallbacks.
# An item that fails a format check is decided by no algorithm. A fallback counts as "individual".
Outcome: TypeAlias = tuple[bytes, dict[str, int], int, int]


class Subject(IntEnum):
    """What a key agreement found wrong. cpp/agreement/agreement.hpp mirrors these values."""

    PRIVATE_KEY = 0
    PEER_KEY = 1
    CERTIFICATE = 2
    NEUTRAL_RESULT = 3


class AgreementFailure(Exception):  # noqa: N818
    def __init__(self, subject: Subject, index: int, fault: Fault) -> None:
        super().__init__(subject, index, fault)
        self.subject, self.index, self.fault = subject, index, fault


class Engine(Protocol):
    """Judges one chunk at a time, from any number of threads.

    The columns of a call have one length, except that `keys` may hold a single key for all items.
    """

    @property
    def backend(self) -> str:
        """The back end in use, which may be below the one asked for."""

    def verify(self, keys: Column, messages: Column, signatures: Column, total: int, /) -> Outcome:
        """Judge a chunk. `total`, the size of the whole batch, helps to size key tables."""

    def check_keys(self, keys: Column, /) -> bytes:
        """One Fault per key."""

    def add_recovery_ids(
        self, keys: Column, messages: Column, signatures: Column, /
    ) -> list[bytes | None]:
        """ECDSA: each valid signature in the `recoverable` format, and None for the others."""

    def recover(self, messages: Column, signatures: Column, /) -> list[bytes | None]:
        """ECDSA with a recovery byte: each signer's uncompressed SEC1 key, or None."""

    def shared_secret(
        self, private_keys: Sequence[bytes], peer_keys: Column, certificates: Sequence[Column]
    ) -> bytes:
        """ECDH for one key a side; ECMQV for two, the static one first. Raises `AgreementFailure`.

        `certificates` is three columns, which may be empty, of `recoverable` signatures.
        """


Point: TypeAlias = tuple[int, int]

TWO_POINT_METHODS = ("simultaneous", "ladders", "naf", "joint-naf", "window")


class Arithmetic(Protocol):
    """One curve's building blocks. `batchsig.hazmat` checks their arguments and documents them."""

    def multiply_generator(self, scalars: Sequence[int]) -> list[Point]:
        """k G for each k in [1, n - 1], in variable time."""

    def summation_polynomial(self, xs: Sequence[int]) -> int: ...
    def resultant(self, f: Sequence[int], g: Sequence[int]) -> int: ...
    def multiply_x(self, x: int, k: int, method: str) -> int | None: ...
    def seminumeric(self, x: int, k: int) -> Point | None: ...
    def half_size_split(self, v: int) -> tuple[int, int]: ...
    def two_point_x(self, k: int, P: Point, l: int, Q: Point, method: str) -> int | None: ...
