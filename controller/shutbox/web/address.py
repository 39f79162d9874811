"""The address at which a phone can reach the box."""

import socket

from shutbox.settings.connections import is_loopback


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if host in ("0.0.0.0", "::"):
        host = _own_address()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _own_address() -> str:
    """Returns this machine's address from its interfaces, since a hotspot has no default route."""
    import ifaddr  # only a box that serves the network needs it

    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: not adapter.name.startswith("w"))
    addresses = (str(each.ip) for adapter in adapters for each in adapter.ips if each.is_IPv4)
    return next((address for address in addresses if not is_loopback(address)), "127.0.0.1")
