"""Keeps a Python process on loopback. The tests import it, and put this folder on their children's PYTHONPATH."""

import ipaddress
import logging
import socket


def require_loopback(host):
    name = host.decode() if isinstance(host, bytes) else host
    try:
        local = ipaddress.ip_address(name).is_loopback
    except ValueError:
        local = name in (None, "", "localhost", socket.gethostname())
    if not local:
        raise RuntimeError(f"tests may use loopback only, not {name}")


def guarded_connect(connect):
    def guarded(self, address):
        if self.family in (socket.AF_INET, socket.AF_INET6):
            require_loopback(address[0])
        return connect(self, address)

    return guarded


def guarded_lookup(getaddrinfo):
    def guarded(host, *args, **kwargs):
        if host != "0.0.0.0":  # looked up in order to listen
            require_loopback(host)
        return getaddrinfo(host, *args, **kwargs)

    return guarded


socket.socket.connect = guarded_connect(socket.socket.connect)
socket.socket.connect_ex = guarded_connect(socket.socket.connect_ex)
socket.getaddrinfo = guarded_lookup(socket.getaddrinfo)

# Which test is the first to need a kernel is a matter of chance, so none may see the notice that it is being compiled.
logging.getLogger("genewire.numeric.kernels").setLevel(logging.ERROR)
