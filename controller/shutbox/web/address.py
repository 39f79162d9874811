"""The address at which a phone can reach the box."""

import socket

from shutbox.settings.connections import is_loopback


def address_of(listener: socket.socket) -> str:
    """Returns the URL of a listening socket. A wildcard becomes one of this machine's addresses."""
    host, port, *_ = listener.getsockname()
    if host in ("0.0.0.0", "::"):
        host = _own_address()
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}/"


def _own_address() -> str:
    """Returns this machine's address from its interfaces, since a hotspot has no default route."""
    import ifaddr  # Only a box that serves the network needs it.

    # The Wi-Fi comes first.
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: not adapter.name.startswith("w"))
    addresses = (str(each.ip) for adapter in adapters for each in adapter.ips if each.is_IPv4)
    return next((address for address in addresses if not is_loopback(address)), "127.0.0.1")
