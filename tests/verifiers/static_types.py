"""What a user's type checker knows. mypy checks this file, and fails on a needless `ignore` too."""

from concurrent.futures import Future
from typing import Any, assert_type

from batchsig import Batcher, BatchResult, BatchVerifier
from batchsig.ethereum import TransactionVerifier
from batchsig.jwt import TokenVerifier


class Wrapper:
    def __init__(self, inner: TokenVerifier) -> None:
        self.inner = inner

    def verify(self, tokens: list[str]) -> BatchResult[dict[str, Any]]:
        return self.inner.verify(tokens)

    def verify_one(self, token: str) -> bool:
        return self.inner.verify_one(token)


async def values(tokens: TokenVerifier, transactions: TransactionVerifier) -> None:
    assert_type(tokens.decode("token"), dict[str, Any])
    assert_type(tokens.verify(["token"]).values[0], dict[str, Any] | None)
    assert_type((await Batcher(tokens).check("token")).values[0], dict[str, Any] | None)
    assert_type((await Batcher(Wrapper(tokens)).check("token")).values[0], dict[str, Any] | None)
    assert_type(Batcher(transactions).submit_check(b""), Future[BatchResult[bytes]])


async def items(tokens: TokenVerifier, signatures: BatchVerifier) -> None:
    assert_type(await Batcher(signatures).verify(b"key", b"message", b"signature"), bool)
    await Batcher(signatures).verify(b"key", b"message")  # type: ignore[call-arg]
    await Batcher(signatures).verify(b"key", "text", b"signature")  # type: ignore[arg-type]
    await Batcher(tokens).check(7)  # type: ignore[arg-type]
    await Batcher(Wrapper(tokens)).check(b"token")  # type: ignore[arg-type]
