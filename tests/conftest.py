import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200 if os.environ.get("BATCHSIG_THOROUGH") else 25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skip fails, unless it is for a back end that the CPU lacks."""
    report = yield
    if report.skipped and os.environ.get("CI") and "this CPU lacks" not in str(report.longrepr):
        report.outcome = "failed"
    return report
