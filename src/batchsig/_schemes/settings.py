"""What an engine is told."""

from dataclasses import dataclass

from batchsig._schemes.curves import Curve
from batchsig._schemes.table import FORMATS, Scheme


@dataclass(frozen=True, kw_only=True, eq=False)
class Settings:
    """A verifier's options, validated, in their canonical spelling and with defaults filled in."""

    scheme: Scheme
    algorithm: str
    # Never "auto". Only batch equations read these two.
    randomizer: str
    randomizer_bits: int
    # Signatures in one equation, or 0 for as many as the chunk holds. With two-pass on ECDSA it is
    # the size of a group, or 0 to let the engine choose.
    sub_batch: int
    # What the engine hashes with, or "digest" if it is handed digests of any length.
    hash: str
    # These two are empty but for ECDSA.
    hash_name: str
    signature_format: str
    low_s: bool
    policy: str
    cache_bytes: int

    @property
    def curve(self) -> Curve:
        return self.scheme.curve

    @property
    def family(self) -> str:
        return self.scheme.family

    @property
    def digest_lengths(self) -> tuple[int, ...]:
        """ECDSA: the lengths that hash="prehashed" takes."""
        return FORMATS[self.signature_format].digest_lengths
