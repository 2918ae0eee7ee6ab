"""Where engines listen: a folder that only this user can enter, on this host alone."""

import errno
import fcntl
import os
import socket
import struct
from collections.abc import Iterator
from contextlib import contextmanager

MOST_DESCRIPTORS = 250  # that Linux passes in one message


def socket_folder() -> str:
    """Named for the host too, in case the folder above is shared."""
    parent = os.environ.get("XDG_RUNTIME_DIR", "")
    if not (os.path.isabs(parent) and os.access(parent, os.W_OK)):
        parent = os.path.abspath(os.environ.get("TMPDIR") or "/tmp")
    return os.path.join(parent, f"motiftui-{os.geteuid()}-{socket.gethostname()}")


@contextmanager
def locked_folder(create: bool) -> Iterator[str]:
    """A path to it that is short enough for a socket's address. Raises OSError unless it is ours and private."""
    if create:
        os.makedirs(socket_folder(), 0o700, exist_ok=True)
    folder = os.open(socket_folder(), os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        status = os.fstat(folder)
        if status.st_uid != os.geteuid() or status.st_mode & 0o077:
            raise PermissionError(errno.EACCES, "Others may use this folder", socket_folder())
        if create:
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield f"/proc/self/fd/{folder}"
    finally:
        os.close(folder)


def is_own(connection: socket.socket) -> bool:
    """Whether the process at the other end is this user's."""
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
    _pid, user, _group = struct.unpack("iII", credentials)
    return user == os.geteuid()


def send_number(connection: socket.socket, number: int) -> None:
    """A child sends its process id and, at its end, its exit status."""
    connection.sendall(struct.pack("i", number))


def receive_number(connection: socket.socket) -> int | None:
    """None once the other end has gone."""
    try:
        data = connection.recv(struct.calcsize("i"))
    except ConnectionError:
        return None
    return struct.unpack("i", data)[0] if data else None
