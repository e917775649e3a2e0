"""Prints, as constraints for pip, the lowest version that pyproject.toml admits of each package."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for_users = [extras[name] for name in extras if name not in ("peers", "test")]
for requirements in (project["dependencies"], *for_users):
    for requirement in requirements:
        if not requirement.startswith("batchsig["):
            name, version = re.fullmatch(r"([\w-]+)(?:\[.*\])?>=(.+)", requirement).groups()
            print(f"{name}=={version}")
