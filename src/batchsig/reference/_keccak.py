"""Keccak-256, which `hashlib` lacks."""

_RATE = 136
_MASK = 2**64 - 1


def _rotate(word: int, count: int) -> int:
    count %= 64
    return (word << count | word >> (64 - count)) & _MASK


def _permute(a: list[int]) -> list[int]:
    register = 1
    for _ in range(24):
        parity = [a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] for x in range(5)]
        a = [
            word ^ parity[(i - 1) % 5] ^ _rotate(parity[(i + 1) % 5], 1) for i, word in enumerate(a)
        ]
        b, x, y = a.copy(), 1, 0
        for t in range(24):
            moved = _rotate(a[x + 5 * y], (t + 1) * (t + 2) // 2)
            x, y = y, (2 * x + 3 * y) % 5
            b[x + 5 * y] = moved
        a = [
            b[row + x] ^ ~b[row + (x + 1) % 5] & b[row + (x + 2) % 5]
            for row in range(0, 25, 5)
            for x in range(5)
        ]
        for j in range(7):
            a[0] ^= (register & 1) << (2**j - 1)
            register = register << 1 ^ (0x171 if register & 0x80 else 0)
    return a


def keccak256(data: bytes) -> bytes:
    padded = bytearray(data + b"\x01" + bytes(-(len(data) + 1) % _RATE))
    padded[-1] |= 0x80
    state = [0] * 25
    for start in range(0, len(padded), _RATE):
        block = int.from_bytes(padded[start : start + _RATE], "little")
        state = _permute([word ^ block >> 64 * i & _MASK for i, word in enumerate(state)])
    return b"".join(word.to_bytes(8, "little") for word in state[:4])
