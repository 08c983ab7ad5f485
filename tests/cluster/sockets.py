from contextlib import suppress

import psutil

LOOPBACK = "127.0.0.1"


def listening_addresses(pid):
    """Where a process and its descendants accept connections."""
    addresses, top = set(), psutil.Process(pid)
    for process in [top, *top.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            sockets = process.net_connections()
            addresses |= {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN}
    return {address.removeprefix("::ffff:") for address in addresses}
