"""The steps of judging a token: its form, its key, its signature, and only then its claims."""

import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from hashlib import blake2b
from typing import Any, TypeAlias, cast

from batchsig._envelopes.parsers import split_token
from batchsig._envelopes.reading import as_bytes
from batchsig._envelopes.signatures import judge_batch
from batchsig._envelopes.token_claims import ClaimRules, Claims, claimed_issuer, read_claims
from batchsig._envelopes.token_keys import SCHEMES, Signer
from batchsig._envelopes.tokens import MAX_TOKEN, KeyName, read_header, split_padded
from batchsig._verdicts import tokens as why
from batchsig._verdicts.envelopes import Refusal, of_signature
from batchsig._verdicts.ledger import Ledger
from batchsig._verdicts.reasons import Reason, ReasonCode
from batchsig._verdicts.result import BatchResult
from batchsig._verifiers.verifier import BatchVerifier, judge_bare

# What finds an issuer's key, and the rules for its claims.
Issuer: TypeAlias = tuple[Callable[[KeyName], Signer], ClaimRules]
# One for all tokens, or one for each `iss`.
Issuers: TypeAlias = Issuer | Mapping[str, Issuer]
# For each scheme, the tokens' indices, keys, signed texts and signatures.
_Batches: TypeAlias = dict[str | None, tuple[list[Any], ...]]

_LONGEST_KEPT_HEADER = 1024


class TokenJudge:
    """All that outlasts a change of keys. It holds no lock."""

    def __init__(
        self,
        algorithms: tuple[str, ...],
        types: frozenset[str] | None,
        *,
        allow_padding: bool,
        remember: int,
        cache_bytes: int,
    ) -> None:
        schemes = {SCHEMES[name] for name in algorithms if name in SCHEMES}
        self._verifiers: dict[str | None, BatchVerifier] = {
            scheme: BatchVerifier(
                scheme,
                # This policy accepts nothing that OpenSSL, and so PyJWT, rejects.
                policy="libsodium" if scheme == "Ed25519" else None,
                threads=1,
                cache_bytes=cache_bytes // len(schemes),
            )
            for scheme in schemes
        }
        self._read_header = partial(read_header, algorithms, types)
        self._recall_header = lru_cache(maxsize=1024)(self._read_header)  # An issuer has few.
        self._split_padded = partial(split_padded, is_allowed=allow_padding)
        self._remember = remember
        # By a token's digest, the signer under whom it passed. A new set of keys has new signers.
        self._passed: OrderedDict[bytes, Signer] = OrderedDict()

    def one(self, issuers: Issuers, token: object) -> tuple[Claims, bytes, Signer, bool]:
        """A valid token's claims, header and signer, and whether it was remembered."""
        text = as_bytes(token, "token", MAX_TOKEN)
        header, payload, signed, signature = split_token(text) or self._split_padded(text)
        signer, rules = self._locate(issuers, header, payload)
        digest = blake2b(text).digest() if self._remember else None
        is_remembered = digest is not None and self._passed.get(digest) is signer
        if not is_remembered:
            if signer.scheme is None:
                signer.key(signed, signature)
            elif len(signature) != signer.signature_size:
                raise Refusal(why.signature_size(signature, signer.signature_size))
            elif fault := judge_bare(self._verifiers[signer.scheme], signer.key, signed, signature):
                raise Refusal(of_signature(ReasonCode[fault.name]))
            if digest:
                self._note(digest, signer)
        return rules.read(payload, time.time()), header, signer, is_remembered

    def many(
        self, issuers: Issuers, now: float | None, backend: str, tokens: list[Any]
    ) -> BatchResult[Claims]:
        ledger = Ledger(len(tokens), backend)
        batches, payloads, rules, unseen = self._sort(ledger, issuers, tokens)
        while batches:  # The signed texts are freed before the claims are built.
            scheme, columns = batches.popitem()
            judge_batch(ledger, self._verifiers.get(scheme), *columns)
            del columns

        signed = ledger.accepted()
        if unseen:
            for i in filter(unseen.__contains__, signed):
                self._note(*unseen[i])
        if len(signed) < len(tokens):
            rules, payloads = [rules[i] for i in signed], [payloads[i] for i in signed]
        values: list[Claims | None] = [None] * len(tokens)
        answers = read_claims(rules, payloads, time.time() if now is None else now)
        for i, answer in zip(signed, answers, strict=True):
            if type(answer) is dict:
                values[i] = answer
            else:
                ledger.reject(i, cast("Reason", answer))
        return ledger.result(values)

    def _sort(
        self, ledger: Ledger, issuers: Issuers, tokens: list[Any]
    ) -> tuple[_Batches, list[Any], list[Any], dict[int, tuple[bytes, Signer]]]:
        """Reject the tokens that have no signer, and accept those that are remembered.

        Returns the others in batches; each token's payload and rules; and what to remember of each,
        should it pass. Columns, unlike a tuple for each token, give the collector nothing to do.
        """
        size, unseen, remembered = len(tokens), {}, []
        uses_memory = size <= self._remember  # More would only drive each other out.
        batches: _Batches = defaultdict(lambda: ([], [], [], []))
        payloads: list[Any] = [None] * size
        rules: list[Any] = [None] * size
        by_header: dict[bytes, tuple[Signer, ClaimRules]] = {}
        for i, token in enumerate(tokens):
            try:
                text = as_bytes(token, "token", MAX_TOKEN)
                header, payload, signed, signature = split_token(text) or self._split_padded(text)
                if (located := by_header.get(header)) is None:
                    located = self._locate(issuers, header, payload)
                    if isinstance(issuers, tuple):  # Or else the payload has a say too.
                        by_header[header] = located
            except Refusal as refusal:
                ledger.reject(i, refusal.reason)
                continue
            signer, rules[i] = located
            payloads[i] = payload
            if uses_memory:
                if self._passed.get(digest := blake2b(text).digest()) is signer:
                    remembered.append(i)
                    continue
                unseen[i] = digest, signer
            if len(signature) != signer.signature_size and signer.scheme:
                ledger.reject(i, why.signature_size(signature, signer.signature_size))
                continue
            indices, keys, messages, signatures = batches[signer.scheme]
            indices.append(i)
            keys.append(signer.key)
            messages.append(signed)
            signatures.append(signature)
        if remembered:
            ledger.accept(remembered)
            ledger.count("remembered", len(remembered))
        return batches, payloads, rules, unseen

    def _locate(self, issuers: Issuers, header: bytes, payload: bytes) -> tuple[Signer, ClaimRules]:
        """Who must have signed, and what the claims must then be."""
        is_short = len(header) <= _LONGEST_KEPT_HEADER
        name = self._recall_header(header) if is_short else self._read_header(header)
        issuer = issuers if isinstance(issuers, tuple) else issuers.get(claimed_issuer(payload))
        if issuer is None:
            raise Refusal(why.WRONG_ISSUER)
        find, rules = issuer
        return find(name), rules

    def _note(self, digest: bytes, signer: Signer) -> None:
        passed = self._passed
        passed[digest] = signer
        if len(passed) > self._remember:
            try:  # noqa: SIM105 - `suppress` would cost a twentieth of a token's time.
                passed.popitem(last=False)
            except KeyError:  # Other threads have emptied it since.
                pass
