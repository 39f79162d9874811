"""Acts for the tests inside the guest. Each line on the virtio port is a call, and is answered by a line."""

import json
import os
import pty
import select
import subprocess
import tempfile
import time
from pathlib import Path

HEADER = Path("/sys/module/header/parameters")
READS_A_POLL = 12  # nine tiles and three buttons
SETTLE_SECONDS, STEADY_SECONDS = 0.02, 0.06


def run(command):
    with tempfile.TemporaryFile(dir="/run") as output:  # a pipe would wait for what it leaves running
        done = subprocess.run(["bash", "-c", command], stdout=output, stderr=output, check=False)
        output.seek(0)
        return done.returncode, output.read().decode(errors="replace")


def read(path):
    return Path(path).read_bytes().hex()


def write(path, content):
    Path(path).write_bytes(bytes.fromhex(content))


def set_switches(grounded, seconds):
    """Returns when the box has polled them as they moved, as they settled, and `seconds` after that."""
    (HEADER / "grounded").write_text(str(grounded))
    for pause in (0, SETTLE_SECONDS, seconds):
        time.sleep(pause)
        polled, give_up = int((HEADER / "reads").read_text()) + READS_A_POLL, time.monotonic() + 150
        while int((HEADER / "reads").read_text()) < polled:
            if time.monotonic() > give_up:
                raise TimeoutError("Nothing is reading the pins.")
            time.sleep(0.005)


def press(pressed, released, seconds):
    set_switches(pressed, seconds)
    set_switches(released, STEADY_SECONDS)


def open_terminal(command):
    pid, terminal = pty.fork()
    if not pid:
        os.execvp("bash", ["bash", "-c", command])
    return pid, terminal


def read_terminal(terminal):
    """Returns what the program has printed, or None once it has ended."""
    try:
        ready = select.select([terminal], [], [], 1)[0]
        return os.read(terminal, 4096).decode(errors="replace") if ready else ""
    except OSError:
        return None


def write_terminal(terminal, text):
    os.write(terminal, text.encode())


def close_terminal(pid, terminal):
    os.close(terminal)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


port = Path("/dev/virtio-ports/agent")
while not port.exists():
    time.sleep(0.2)
line_in = os.fdopen(os.open(port, os.O_RDWR))
line_out = os.fdopen(line_in.fileno(), "w", buffering=1)
print(json.dumps({"result": "up"}), file=line_out)
for line in line_in:
    name, *arguments = json.loads(line)
    try:
        print(json.dumps({"result": globals()[name](*arguments)}), file=line_out)
    except OSError as error:
        print(json.dumps({"error": str(error)}), file=line_out)
