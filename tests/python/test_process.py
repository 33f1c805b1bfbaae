"""The package within a process: its import, threads, signals, forks, terminal and command."""

import json
import os
import pty
import signal
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import clfold

SUM = "clfold.sum(np.ones((2, 3)), 0)"


def test_the_import_loads_no_driver_and_no_other_library(python):
    loaded = python("import sys; print(open('/proc/self/maps').read(), *sys.modules)")
    assert "libclfold" in loaded
    for name in ("libpocl", "libcuda", "libnvrtc", " torch", " jax", " cupy"):
        assert name not in loaded


def test_the_package_carries_the_libraries_that_a_machine_may_lack(python):
    files = {
        Path(line.split()[-1])
        for line in python(
            "print(open('/proc/self/maps').read().strip())", LD_LIBRARY_PATH=""
        ).splitlines()
    }
    carried = [each for each in files if each.name.startswith(("libOpenCL", "libspdlog", "libfmt"))]
    assert len(carried) == 3
    assert {each.parent for each in carried} == {Path(clfold.__file__).resolve().parent / "lib"}


def test_with_no_device_the_error_gives_the_command(python, tmp_path):
    (tmp_path / "none").mkdir()
    code = f"try: {SUM}\nexcept clfold.Error as error: print(error)"
    printed = python(code, OCL_ICD_VENDORS=str(tmp_path / "none"), OCL_ICD_FILENAMES="")
    assert "sudo apt install pocl-opencl-icd" in printed


def test_the_command_and_its_worker_make_a_bundle_that_python_uses(python, tmp_path, matrix):
    (tmp_path / "p.json").write_text(json.dumps(clfold.explain(matrix, "sum", 0).problem))
    command = Path(sysconfig.get_path("scripts"), "clfold")
    arguments = ["precompile", "p.json", "--device", "cpu", "-o", "app.bundle"]
    subprocess.run([command, *arguments], cwd=tmp_path, check=True, capture_output=True)
    code = f"""
clfold.use_bundles("app.bundle", jit=False)
print({SUM})
try: clfold.max(np.ones((2, 3)), 0)
except clfold.Error as error: print(error)
"""
    result, error = python(code, CLFOLD_CACHE_MAX_SIZE="0").splitlines()
    assert result == "[2. 2. 2.]" and "compiling is turned off" in error
    with pytest.raises((OSError, ValueError), match="absent.bundle"):
        clfold.use_bundles(tmp_path / "absent.bundle")


def test_threads_share_calls(matrix):
    def work(number):
        return all(
            (clfold.sum(matrix + number, 0) == matrix.sum(0) + 2 * number).all() for _ in range(200)
        )

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(6)))


def test_other_threads_run_during_a_call():
    """With no switching by time, the other thread can run only if the call lets the GIL go."""
    x = np.broadcast_to(np.ones(1000), (100_000, 1000))
    clfold.sum(x)
    interval = sys.getswitchinterval()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        sys.setswitchinterval(1000)
        try:
            other = pool.submit(int)
            for _ in range(100):
                if not other.done():
                    clfold.sum(x)
            assert other.done()
        finally:
            sys.setswitchinterval(interval)


def test_ctrl_c_ends_a_stream_and_the_next_one_works(python):
    """The mapping is of 1 TiB of zeros, which take no memory and far longer than the timeout."""
    code = """
import mmap, os, signal, threading
NO_RESERVE = 0x4000
flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | NO_RESERVE
x = np.frombuffer(mmap.mmap(-1, 1 << 40, flags, mmap.PROT_READ))
print(clfold.sum(x[: 9 << 24]), "streaming" in clfold.explain(x, "sum").plan)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try: clfold.sum(x)
except KeyboardInterrupt: print("interrupted")
print(clfold.sum(x[: 9 << 24]))
partial = clfold.Partial("sum", x.shape, x.dtype)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try: partial.add(x)
except KeyboardInterrupt: pass
try: partial.result()
except clfold.Error: print("spoiled")
"""
    assert python(code).split() == ["0.0", "True", "interrupted", "0.0", "spoiled"]


def test_the_process_exits_cleanly_while_daemon_threads_call(python):
    code = f"""
import threading, time
def work():
    while True: {SUM}
print({SUM})
for _ in range(3): threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
"""
    assert python(code).strip() == "[2. 2. 2.]"


def test_a_forked_child_works_or_is_refused(python):
    code = f"""
import os, sys
def in_a_child():
    sys.stdout.flush()
    if os.fork() == 0:
        try: print({SUM})
        except clfold.Error as error: print(error)
        sys.exit()
    assert os.wait()[1] == 0
in_a_child()
{SUM}
in_a_child()
print({SUM})
"""
    before, after, parent = python(code).splitlines()
    assert before == parent == "[2. 2. 2.]"
    assert "forked" in after and "spawn" in after


@pytest.mark.parametrize("on_terminal", [True, False])
def test_slow_compiling_is_announced_only_on_a_terminal(tmp_path, on_terminal):
    """To make the compiling slow, the process is stopped once PoCL has begun to write files."""
    reading, writing = pty.openpty() if on_terminal else os.pipe()
    child = subprocess.Popen(
        [sys.executable, "-c", f"import clfold, numpy as np; {SUM}"],
        env=os.environ | {"CLFOLD_CACHE_MAX_SIZE": "0", "POCL_CACHE_DIR": str(tmp_path)},
        stderr=writing,
    )
    while child.poll() is None and not list(tmp_path.glob("*.cl")) + list(tmp_path.glob("*/*")):
        time.sleep(0.005)
    child.send_signal(signal.SIGSTOP)
    time.sleep(2.1)
    child.send_signal(signal.SIGCONT)
    assert child.wait(300) == 0
    os.write(writing, b"the end")
    assert (b"compiling kernels" in os.read(reading, 4096)) == on_terminal
