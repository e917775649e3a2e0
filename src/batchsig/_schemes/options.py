"""Turns a verifier's arguments into `Settings`, and refuses what could change a verdict."""

import hashlib
import sys
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from batchsig._arguments import check_flag, check_integer, check_name, choice
from batchsig._schemes.algorithms import (
    ALGORITHMS,
    EQUATIONS,
    RANDOMIZERS,
    SIGN_BLIND,
    SIGN_SEARCHING,
    TWO_PASS_GROUP,
)
from batchsig._schemes.curves import Curve
from batchsig._schemes.settings import Settings
from batchsig._schemes.table import (
    COFACTORLESS_POLICIES,
    ENGINE_HASHES,
    FORMATS,
    OWN_HASHES,
    Scheme,
)
from batchsig._wording import Option, Wording, word

Prehash: TypeAlias = Callable[[bytes], bytes]

SECURITY_BITS = 128
_LEAST_SECURITY_BITS = 64  # Anything weaker needs insecure=True.

_AUTO = Option("algorithm", "auto")
_IF_AN_EXPERIMENT = word("pass {} if this is an experiment", Option("insecure", True))


def resolve(
    scheme: Scheme,
    *,
    algorithm: str = "auto",
    randomizer: str = "auto",
    randomizer_bits: int | None = None,
    insecure: bool = False,
    sub_batch: int | None = None,
    hash: str | None = None,  # noqa: A002
    signature_format: str | None = None,
    low_s: bool = False,
    policy: str | None = None,
    cache_bytes: int = 0,
) -> tuple[Settings, Prehash | None]:
    """The engine's settings, and the hash to apply first if it is one that engines lack."""
    check_flag("insecure", insecure)
    check_flag("low_s", low_s)
    policy = choice("policy", scheme.policy if policy is None else policy, scheme.policies)

    if scheme.signature_format is None:
        _refuse_unused(
            f"{scheme.name} fixes its own hash and signature encoding",
            hash=hash,
            signature_format=signature_format,
            low_s=low_s or None,
        )
        signature_format = hash_name = ""
        engine_hash, prehash = scheme.challenge_hash, None
    else:
        signature_format = _signature_format(scheme, signature_format)
        hash_name = _hash(scheme, hash, signature_format)
        engine_hash, prehash = _who_hashes(hash_name)

    algorithm = canonical_algorithm(scheme, algorithm)
    if cause := conflict(algorithm, signature_format, policy):
        raise ValueError(cause)

    randomizer = choice("randomizer", randomizer, RANDOMIZERS)
    checks_equations = _checks_equations(scheme, algorithm, signature_format, policy)
    if not checks_equations:
        _refuse_unused(
            word("{} checks no batch equation on these signatures", _algorithm(algorithm)),
            randomizer=None if randomizer == "auto" else randomizer,
            randomizer_bits=randomizer_bits,
            sub_batch=sub_batch,
        )
    if randomizer == "auto":
        randomizer = "numeric" if algorithm in ("auto", "N", "N'", "two-pass") else "seminumeric"
    sub_batch = _sub_batch(algorithm, signature_format, sub_batch)
    lost_bits = sub_batch if algorithm in SIGN_SEARCHING else 0
    randomizer_bits = _randomizer_bits(randomizer, randomizer_bits, lost_bits, insecure)
    if checks_equations and not insecure:
        _check_order(scheme.curve, randomizer_bits, lost_bits)

    settings = Settings(
        scheme=scheme,
        algorithm=algorithm,
        randomizer=randomizer,
        # Randomizers stay below n, so further bits change nothing.
        randomizer_bits=min(randomizer_bits, scheme.curve.n.bit_length()),
        sub_batch=sub_batch,
        hash=engine_hash,
        hash_name=hash_name,
        signature_format=signature_format,
        low_s=low_s,
        policy=policy,
        cache_bytes=min(check_integer("cache_bytes", cache_bytes, least=0), sys.maxsize),
    )
    return settings, prehash


def canonical_algorithm(scheme: Scheme, name: str) -> str:
    spellings = {known.lower(): known for known in ALGORITHMS}
    spellings |= {(scheme.algorithm_prefix + known).lower(): known for known in EQUATIONS}
    spellings |= {spelling.replace("'", "p"): known for spelling, known in spellings.items()}

    algorithm = spellings.get(check_name("algorithm", name), "")
    if algorithm in scheme.algorithms:
        return algorithm
    cause = f": {scheme.lacks[algorithm]}" if algorithm in scheme.lacks else ""
    raise ValueError(
        f"{scheme.name} has no algorithm {name!r}{cause}; "
        f"choose one of {', '.join(scheme.algorithms)}"
    )


def conflict(algorithm: str, signature_format: str, policy: str) -> Wording | None:
    """Why the algorithm cannot give this format's and policy's verdicts, if it cannot."""
    if algorithm in EQUATIONS and policy in COFACTORLESS_POLICIES:
        return word(
            "{} is unsound under {}: without the cofactor, a small-order error passes a batch "
            "equation for some randomizers and fails it for others; use {}, or a policy that "
            "multiplies by the cofactor",
            _algorithm(algorithm),
            Option("policy", policy),
            _AUTO,
        )
    has_sign = not signature_format or FORMATS[signature_format].names_r
    if algorithm in SIGN_BLIND and has_sign and policy != "sign-blind":
        return word(
            "{} cannot tell R from -R, and these signatures name one of them; "
            "pass {} to accept either, or use {}",
            _algorithm(algorithm),
            Option("policy", "sign-blind"),
            _AUTO,
        )
    if algorithm == "N'" and not has_sign:
        return word(
            "{} needs the point R, which {} signatures lack; use {} (see add_recovery_ids), or {}",
            _algorithm(algorithm),
            repr(signature_format),
            Option("signature_format", "recoverable"),
            _algorithm("two-pass"),
        )
    if algorithm == "two-pass" and has_sign and policy not in COFACTORLESS_POLICIES:
        cause = word("{} signatures give the sign of R", repr(signature_format))
        if not signature_format:
            cause = word("{} multiplies by the cofactor", Option("policy", policy))
        return word(
            "{} has nothing to learn in a first pass, since {}; use {}",
            _algorithm(algorithm),
            cause,
            _AUTO,
        )
    return None


def _algorithm(name: str) -> Option:
    return Option("algorithm", name)


def _checks_equations(scheme: Scheme, algorithm: str, signature_format: str, policy: str) -> bool:
    if algorithm != "auto":
        return algorithm in (*EQUATIONS, "two-pass")
    return any(
        name in scheme.algorithms and not conflict(name, signature_format, policy)
        for name in ("N'", "two-pass")
    )


def _sub_batch(algorithm: str, signature_format: str, size: int | None) -> int:
    searches_groups = algorithm == "two-pass" and signature_format
    sizes = TWO_PASS_GROUP if searches_groups else SIGN_SEARCHING.get(algorithm)
    if size is None:
        return sizes.default if sizes else 0
    check_integer("sub_batch", size, least=1)
    if sizes and size > sizes.limit:
        raise ValueError(
            word(
                "{} is past the limit of {} for {}, whose cost is exponential in it; "
                "leave it out to use {}",
                Option("sub_batch", size),
                sizes.limit,
                algorithm,
                sizes.default or "the best",
            )
        )
    return min(size, 2**31 - 1)  # Far above any chunk's size, and within a C int.


def _randomizer_bits(randomizer: str, bits: int | None, lost_bits: int, insecure: bool) -> int:
    if randomizer == "none":
        none = Option("randomizer", "none")
        _refuse_unused(word("{} draws no bits", none), randomizer_bits=bits)
        if not insecure:
            raise ValueError(
                word("{} accepts forgeries whose errors cancel; {}", none, _IF_AN_EXPERIMENT)
            )
    if bits is None:
        return SECURITY_BITS + lost_bits
    check_integer("randomizer_bits", bits, least=1)
    if bits - lost_bits < _LEAST_SECURITY_BITS and not insecure:
        raise ValueError(
            word(
                "{} bounds a false accept only by 2^{}; use at least {}, or {}",
                Option("randomizer_bits", bits),
                min(lost_bits - bits, 0),
                _LEAST_SECURITY_BITS + lost_bits,
                _IF_AN_EXPERIMENT,
            )
        )
    return bits


def _check_order(curve: Curve, bits: int, lost_bits: int) -> None:
    """Randomizers stay below n, which must not weaken the default bound, or the one asked for."""
    if curve.n >> min(bits, SECURITY_BITS + lost_bits) == 0:
        raise ValueError(
            word(
                "the order of {} bounds a batch equation's false accept only by 2^{}; "
                "use {}, which has no equation, or {}",
                curve.name,
                min(lost_bits + 1 - curve.n.bit_length(), 0),
                _algorithm("individual"),
                _IF_AN_EXPERIMENT,
            )
        )


def check_recovery_byte(curve: Curve) -> None:
    """The byte is 2 j + sign, for x(R) = r + j n. It must stay below 27, which stands for 0."""
    if curve.field_size > 13 * curve.n:
        raise ValueError(
            word(
                "the cofactor of {} is too large for a recovery byte to name R; use {}",
                curve.name,
                Option("signature_format", "point"),
            )
        )


def _signature_format(scheme: Scheme, name: str | None) -> str:
    name = choice("signature_format", scheme.signature_format if name is None else name, FORMATS)
    _refuse_override(scheme, "signature_format", scheme.signature_format, name)
    if FORMATS[name].curve not in (None, scheme.curve.name):
        raise ValueError(
            word(
                "{} needs {}; on {}, use 'recoverable'",
                Option("signature_format", name),
                FORMATS[name].curve,
                scheme.name,
            )
        )
    if name == "recoverable":
        check_recovery_byte(scheme.curve)
    return name


def _hash(scheme: Scheme, name: str | None, signature_format: str) -> str:
    ethereum = Option("signature_format", "ethereum")
    keccak = Option("hash", "keccak256")
    if name is None and signature_format == "ethereum":
        raise ValueError(
            word(
                "{} needs an explicit hash: pass {} for messages, or {} for digests",
                ethereum,
                keccak,
                Option("hash", "prehashed"),
            )
        )
    name = check_name("hash", scheme.hash if name is None else name)
    name, length = (name, OWN_HASHES[name]) if name in OWN_HASHES else _hashlib_hash(name)
    _refuse_override(scheme, "hash", scheme.hash, name)
    if signature_format == "ethereum" and length not in (None, *FORMATS["ethereum"].digest_lengths):
        raise ValueError(
            word(
                "{} needs 32-byte digests, and {} gives {}; pass {}",
                ethereum,
                Option("hash", name),
                length,
                keccak,
            )
        )
    return name


def _hashlib_hash(name: str) -> tuple[str, int]:
    """hashlib's own name for a hash, and the length of its digests."""
    try:
        state = hashlib.new(name)
    except (TypeError, ValueError):
        raise ValueError(
            f"unknown hash {name!r}; choose one that hashlib has, or {', '.join(OWN_HASHES)}"
        ) from None
    if not state.digest_size:
        raise ValueError(
            word(
                "{} has no fixed length; compute the digests, and pass {}",
                Option("hash", name),
                Option("hash", "prehashed"),
            )
        )
    return state.name, state.digest_size


def _who_hashes(name: str) -> tuple[str, Prehash | None]:
    """An engine is told to take digests only together with the function that makes them."""
    if name in ENGINE_HASHES:
        return name, None
    new = getattr(hashlib, name, None) or partial(hashlib.new, name)
    return "digest", lambda message: new(message).digest()


def _refuse_override(scheme: Scheme, argument: str, default: str | None, given: str) -> None:
    if scheme.fixed and given != default:
        raise ValueError(
            word(
                "{} means {}; for {}, pass {}",
                scheme.name,
                Option(argument, default),
                repr(given),
                Option("scheme", scheme.curve.name),
            )
        )


def _refuse_unused(cause: str, **arguments: object) -> None:
    for argument, value in arguments.items():
        if value is not None:
            raise ValueError(
                word("{} would have no effect: {}; leave it out", Option(argument, value), cause)
            )
