"""git.exe and sh.exe for wine, which run this machine's own programs.

Wine can't wait for a Linux program or give it a pipe. So the Windows side (`main`) leaves a request
in a private folder, and relays stdin and stdout over loopback to the Linux side (`serve`).
"""

import _socket as socket  # It starts for each git command, and `socket` is slow to import.
import marshal
import os
import sys
from _thread import start_new_thread

NAME_BYTES = 16


def main():
    folder, name = os.environ["BRIDGE_FOLDER"], os.urandom(NAME_BYTES).hex()
    program = os.path.basename(sys.argv[0]).lower().removesuffix(".exe")
    variables = {k: v for k, v in os.environ.items() if k.startswith(("GIT_", "LC_", "PRE_"))}
    with open(f"{folder}/{name}", "wb") as file:
        marshal.dump(([program, *sys.argv[1:]], os.getcwd(), variables), file)
    link = socket.socket()
    link.connect(("127.0.0.1", int(os.environ["BRIDGE_PORT"])))
    link.sendall(bytes.fromhex(name))
    start_new_thread(_relay_stdin, (link,))
    try:
        while data := link.recv(65536):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    except OSError:
        os._exit(141)
    with open(f"{folder}/{name}", "rb") as file:
        code, errors = marshal.load(file)
    sys.stderr.buffer.write(errors)
    sys.stderr.buffer.flush()
    os._exit(code)


def _relay_stdin(link):
    try:
        while data := os.read(0, 65536):
            link.sendall(data)
    except OSError:
        pass
    link.shutdown(socket.SHUT_WR)


def serve(link, folder):
    import contextlib
    import re
    import subprocess

    def on_linux(text):
        if text.lower() == "nul":
            return os.devnull
        drives = {"C": f"{os.environ['WINEPREFIX']}/drive_c", "Z": ""}
        pattern = r"(?is)\b([CZ]):([\\/].*)"
        return re.sub(pattern, lambda at: drives[at[1].upper()] + at[2].replace("\\", "/"), text)

    request = folder / link.recv(NAME_BYTES, socket.MSG_WAITALL).hex()
    command, cwd, variables = marshal.loads(request.read_bytes())
    environment = os.environ | {name: on_linux(value) for name, value in variables.items()}
    if command[0] == "sh":  # pre-commit joins a script's name to its folder with a backslash.
        command[1] = command[1].replace("\\", "/")
    prints_paths, source = "rev-parse" in command, {"stdin": link}
    if "--stdin-paths" in command:
        with link.makefile(encoding="utf-8") as paths:
            source = {"input": "".join(map(on_linux, paths)).encode()}
    done = subprocess.run(
        list(map(on_linux, command)),
        cwd=on_linux(cwd),
        env=environment,
        **source,
        stdout=subprocess.PIPE if prints_paths else link,
        stderr=subprocess.PIPE,
    )
    request.write_bytes(marshal.dumps((done.returncode, done.stderr)))
    with contextlib.suppress(OSError):
        if prints_paths:  # As Git for Windows spells them.
            link.sendall(re.sub(rb"(?m)^/", b"Z:/", done.stdout))
        link.shutdown(socket.SHUT_WR)
        while link.recv(65536):  # Closing with unread input would discard the output.
            pass


if __name__ == "__main__":
    main()
