"""Running a function of this package in a process of its own, on a throwaway data folder."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

_OWN = ("DATABASE_URL", "REDIS_URL", "RETOLD_", "DJANGO_")
_CALL = (
    "import django, json, pkgutil, sys; django.setup(); "
    "print(json.dumps(pkgutil.resolve_name(sys.argv[1])(**json.loads(sys.argv[2]))))"
)


class Child:
    def __init__(self, folder: Path | str, **environment: str) -> None:
        Path(folder).mkdir(exist_ok=True)
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(_OWN)} | {
            "RETOLD_DATA_DIR": str(folder),
            "RETOLD_SECRET_KEY": "a key for a benchmark, and for nothing else",
            "DJANGO_SETTINGS_MODULE": "acquisition.config.settings",
            **environment,
        }

    def run(self, function: str, **options: Any) -> dict[str, Any]:
        """A process that was meant to be killed is started again."""
        command = [sys.executable, "-c", _CALL, f"benchmarks.paid.{function}", json.dumps(options)]
        for _ in range(2 if options.get("kill") else 1):
            self.process = subprocess.Popen(
                command, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
            )
            output, errors = self.process.communicate()
            if self.process.returncode != -signal.SIGKILL:
                break
        if self.process.returncode:
            raise RuntimeError(errors)
        return json.loads(output.splitlines()[-1])
