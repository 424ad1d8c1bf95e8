"""Child processes that log to a file and leave nothing running."""

import atexit
import os
import random
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

T = TypeVar("T")


def free_port() -> int:
    """A port that stays free while its server starts or restarts.

    It lies below those that the system hands out, and its odd neighbour is held to keep other callers off it.
    """
    for port in random.SystemRandom().sample(range(20_000, 32_000, 2), 100):
        claim = socket.socket()
        try:
            claim.bind(("127.0.0.1", port + 1))
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
        else:
            atexit.register(claim.close)
            return port
    raise RuntimeError("no free port between 20,000 and 32,000")


def wait_until(fn: Callable[[], T], timeout: float = 30, what: str = "the condition") -> T:
    """Call `fn` until it returns something true, and return that."""
    deadline = time.monotonic() + timeout
    pause = 0.02
    while not (result := fn()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.25)
    return result


class Process:
    """A program in its own process group. Further arguments go to `subprocess.Popen`."""

    def __init__(self, args: Sequence[object], log: Path, **options: Any) -> None:
        self._log = log
        with log.open("ab") as output:
            self._child = subprocess.Popen(
                [str(arg) for arg in args],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                **options,
            )
        self.pid = self._child.pid
        self._root = psutil.Process(self.pid)
        self._ended = False
        atexit.register(self.kill)

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def tree(self) -> list[psutil.Process]:
        """The program and its descendants."""
        try:
            return [self._root, *self._root.children(recursive=True)]
        except psutil.NoSuchProcess:
            return []

    def wait_for(self, ready: Callable[[], object], what: str, timeout: float = 120) -> None:
        """Wait until `ready`. If the program exits or the time runs out, end it and show its log."""
        try:
            wait_until(lambda: not self.running or ready(), timeout, what)
            if not self.running:
                raise RuntimeError(f"exit status {self._child.returncode} while waiting for {what}")
        except BaseException as error:
            self.kill()
            error.add_note(self._log.read_text(errors="replace")[-5000:])
            raise

    def send(self, number: signal.Signals) -> None:
        """Signal the program alone."""
        self._child.send_signal(number)

    def stop(self, number: signal.Signals = signal.SIGTERM, patience: float = 10) -> None:
        """Ask the program to exit, then kill whatever is left."""
        before = self.tree()
        try:
            self.send(number)
            self.send(signal.SIGCONT)
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(patience)
        finally:
            self._kill(before)

    def kill(self) -> None:
        """kill -9 the program and its descendants."""
        self._kill([])

    def _kill(self, known: list[psutil.Process]) -> None:
        if self._ended:
            return
        self.send(signal.SIGSTOP)  # Or it could fork between the listing and the kill.
        # PostgreSQL's children leave the group, and orphans leave the tree, so both are needed.
        members = self.tree() + known
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        for member in members:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self._child.wait()
        self._ended = True
        atexit.unregister(self.kill)
        wait_until(lambda: not any(map(is_alive, members)), 30, "killed processes to exit")


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
