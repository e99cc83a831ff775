"""A server chooses its own port, since one that was free a moment ago may have been taken."""

import time
from contextlib import suppress

import psutil

PATIENCE = 120  # seconds, which only a failure waits


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def listening_port(process):
    """Where a Popen, or a process that it started, listens; None if it does not yet."""
    assert process.poll() is None, f"{process.args} has ended"
    parent = psutil.Process(process.pid)
    for member in [parent, *parent.children(recursive=True)]:
        with suppress(psutil.Error):
            for connection in member.net_connections("tcp"):
                if connection.status == psutil.CONN_LISTEN:
                    return connection.laddr.port
    return None
