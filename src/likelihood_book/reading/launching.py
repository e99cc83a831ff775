"""Starts a page's kernel: with this Python, and from the template if there are many pages."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any
from uuid import uuid4

from jupyter_client import AsyncKernelManager, LocalProvisioner
from jupyter_client.kernelspec import KernelSpecManager

from likelihood_book.project.errors import BookError
from likelihood_book.reading import kernel, template

IS_LINUX = sys.platform == "linux"
FEWEST_PAGES = 4  # for fewer, the template would load more than it spares
_templates: dict[socket.socket, subprocess.Popen[bytes]] = {}


class _Forked:
    """What jupyter_client needs of a Popen."""

    stdin = stdout = stderr = None

    def __init__(self, arguments: list[str], folder: str) -> None:
        self._connection, theirs = socket.socketpair()
        try:
            with theirs:
                socket.send_fds(next(iter(_templates)), [b"."], [theirs.fileno()])
            self._connection.sendall(f"{json.dumps([arguments, folder])}\n".encode())
            self.pid = int(self._connection.makefile().readline())
        except (OSError, ValueError):
            raise BookError("no kernel could start; the message above says why") from None

    def poll(self) -> int | None:
        return 0 if select.select([self._connection], [], [], 0)[0] else None

    wait = poll  # it is called only once the kernel has ended

    def kill(self) -> None:
        os.killpg(self.pid, signal.SIGKILL)


class _FromTemplate(LocalProvisioner):
    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        process: Any = _Forked(cmd[cmd.index(kernel.__name__) + 1 :], options["cwd"])
        self.process, self.pid, self.pgid = process, process.pid, process.pid
        return self.connection_info


def kernel_manager() -> AsyncKernelManager:
    # A port is chosen before the kernel takes it, and another kernel may take it first.
    socket_name = {"transport": "ipc", "ip": f"@{uuid4()}"} if IS_LINUX else {}
    no_others = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(
        kernel_spec_manager=no_others, transport_encryption="auto", **socket_name
    )
    assert manager.kernel_spec
    command = manager.kernel_spec.argv
    command[command.index("ipykernel_launcher")] = kernel.__name__
    if _templates:
        manager.provisioner = _FromTemplate(kernel_spec=manager.kernel_spec, parent=manager)
    return manager


def start_template(pages: list[Path]) -> None:
    """For the kernels of these pages. It loads nothing until one of them needs to run."""
    # matplotlib reads its settings as it is imported, from the page's folder if they are there.
    has_settings = any(page.with_name("matplotlibrc").exists() for page in pages)
    if IS_LINUX and len(pages) >= FEWEST_PAGES and not has_settings:
        ours, theirs = socket.socketpair()
        command = [sys.executable, "-c", f"import {template.__name__} as it; it.serve()"]
        with theirs:
            options: dict[str, Any] = {"stdin": theirs, "cwd": "/", "process_group": 0}
            _templates[ours] = subprocess.Popen(command, **options)


def stop_template(*_: object) -> None:
    while _templates:
        requests, process = _templates.popitem()
        requests.close()
        process.wait()
