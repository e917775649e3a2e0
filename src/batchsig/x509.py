"""The signatures of X.509 certificates, in batches. This is no path validation."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeAlias

from cryptography.x509 import Certificate

from batchsig._envelopes.certificates import Issuer, cut, load, read_issuer
from batchsig._envelopes.reading import TEXT
from batchsig._envelopes.signatures import Signed, judge_signatures
from batchsig._inputs.buffers import BytesLike, is_byte_string
from batchsig._inputs.cells import read_cell
from batchsig._kinds import X509
from batchsig._verdicts import envelopes as why
from batchsig._verdicts.ledger import Ledger
from batchsig._verdicts.reasons import Reason
from batchsig._verdicts.result import BatchResult
from batchsig._verifiers.envelope import EnvelopeVerifier
from batchsig._verifiers.verifier import BatchVerifier

__all__ = ["CertificateVerifier"]

_Certificate: TypeAlias = Certificate | str | BytesLike | None


class CertificateVerifier(EnvelopeVerifier):
    """This is no path validation: it says only that a certificate was signed by a given issuer.

    It accepts what `cryptography`'s `verify_directly_issued_by` does. Dates, extensions, revocation
    and whether the issuer is a CA are not looked at. A certificate is DER, PEM or a `Certificate`.

    Args:
        threads: The most threads for one call. The default is the CPUs this process may use.
    """

    _ITEM = X509.item

    def __init__(self, *, threads: int | None = None) -> None:
        super().__init__(threads)
        self._verifiers: dict[tuple[str, str], BatchVerifier] = {}

    def verify(
        self, certificates: Iterable[_Certificate], issuers: _Certificate | Iterable[_Certificate]
    ) -> BatchResult:
        """Judge each certificate. `issuers` is a column like it, or one issuer for all."""
        if not (isinstance(issuers, Certificate | str) or is_byte_string(issuers)):
            return self._verify(self._judge, certificates=certificates, issuers=issuers)
        issuer = read_cell(issuers)
        return self._verify(
            lambda chunk: self._judge(chunk, [issuer] * len(chunk)), certificates=certificates
        )

    def verify_one(self, certificate: _Certificate, issuer: _Certificate) -> bool:
        """Whether this issuer signed this certificate."""
        return bool(self._check(certificate, issuer))

    def _judge(self, certificates: list[Any], issuers: list[Any]) -> BatchResult:
        ledger = Ledger(len(certificates), self._backend)
        pairs = list(zip(certificates, issuers, strict=True))
        judge_signatures(ledger, partial(self._read, {}), pairs)
        return ledger.result()

    def _read(self, known: dict[object, Issuer | Reason], pair: tuple[object, object]) -> Signed:
        item, given = pair
        name = (type(given), given) if isinstance(given, TEXT) else id(given)
        if (issuer := known.get(name)) is None:
            issuer = known[name] = read_issuer(given)
        if isinstance(issuer, Reason):
            raise why.Refusal(issuer)
        certificate, der = load(item, "certificate")
        signed, algorithm, issuer_name, _, signature = cut(der)
        if issuer_name != issuer.subject:
            raise why.Refusal(why.ISSUER_NAME)
        if signature is None or algorithm not in issuer.hashes:
            return None, issuer.check, certificate, None, None
        verifier = self._verifier(issuer.curve, issuer.hashes[algorithm])
        return verifier, issuer.key, signed, signature, None

    def _verifier(self, curve: str, hash_name: str) -> BatchVerifier:
        if (curve, hash_name) not in self._verifiers:
            self._verifiers[curve, hash_name] = (
                BatchVerifier(curve, hash=hash_name, threads=1)
                if hash_name
                else BatchVerifier(curve, policy="openssl", threads=1)
            )
        return self._verifiers[curve, hash_name]

    def __reduce__(self) -> tuple[Callable[[], "CertificateVerifier"], tuple[()]]:
        return partial(type(self), threads=self._threads), ()
