"""A program that loads the libraries once, and forks a kernel for each page. It is for Linux.

Its input is a socket, on which each request arrives as a connection of its own. The kernel
answers there with its process's number, and holds the connection for as long as it lives.
"""

import gc
import json
import os
import runpy
import signal
import socket
import sys
import warnings
from contextlib import suppress
from importlib import import_module

from likelihood_book.reading import kernel

# Not the book's own code, since a page's run must note each of our files that it reads.
LIBRARIES = [
    *("ipykernel.kernelapp", "numpy.random", "pandas", "matplotlib.figure", "sympy.tensor.tensor"),
    *("scipy.integrate", "scipy.optimize", "scipy.stats"),
]


def _load_libraries() -> None:
    """Leaves them as they would be if a cell had imported them."""
    os.environ["MPLBACKEND"] = (
        os.getenv("MPLBACKEND") or "module://matplotlib_inline.backend_inline"
    )
    kernel.tune()
    for name in LIBRARIES:
        import_module(name)
    sys.modules["pandas"].set_option("display.max_columns", 20)  # it takes this for a terminal
    gc.freeze()


def _become_kernel(connection: socket.socket) -> None:
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    connection.set_inheritable(False)
    os.register_at_fork(after_in_child=connection.close)
    sys.argv[1:], folder = json.loads(connection.makefile().readline())
    os.chdir(folder)
    sys.modules["numpy.random"].seed()
    connection.sendall(b"%d\n" % os.getpid())
    runpy.run_module("ipykernel_launcher", run_name="__main__")


def serve() -> None:
    requests, kernels = socket.socket(fileno=0), list[int]()
    while connections := socket.recv_fds(requests, 1, 1)[1]:
        if not kernels:
            _load_libraries()
        with socket.socket(fileno=connections[0]) as connection:
            # Python warns of pyarrow's thread, which is ready for a fork.
            with warnings.catch_warnings(action="ignore"):
                kernels.append(os.fork())
            if not kernels[-1]:
                requests.detach()
                return _become_kernel(connection)
    for number in kernels:  # the build is over, however it ended
        with suppress(ProcessLookupError):
            os.killpg(number, signal.SIGKILL)
        os.waitpid(number, 0)
    os._exit(0)
