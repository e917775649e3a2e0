"""The pure-Python twin of the core, which `backend="python"` selects.

It shares no arithmetic with the core, and uses gmpy2 if that is installed. NOTHING HERE IS
CONSTANT-TIME.
"""

from batchsig.reference._counting import CountingCurve

__all__ = ["CountingCurve"]
