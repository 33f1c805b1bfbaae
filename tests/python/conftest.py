"""These tests use the installed package. scripts/test-python builds and installs it."""

import os
import subprocess
import sys

import hypothesis
import numpy as np
import pytest

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # the other libraries need memory too

# Nearly every example has a kernel of its own, and compiling that is most of its time.
hypothesis.settings.register_profile(
    "clfold",
    max_examples=int(os.environ.get("CLFOLD_TEST_EXAMPLES", "12")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("clfold")


@pytest.fixture
def matrix():
    """Most tests share its shape and type, and so their kernels."""
    return np.array([[1.0, 5.0, -2.0], [3.0, 2.0, 4.0]])


@pytest.fixture
def python(tmp_path):
    """Runs code in a new interpreter, and returns what it printed."""

    def run(code, **variables):
        command = [sys.executable, "-c", f"import numpy as np\nimport clfold\n{code}"]
        done = subprocess.run(
            command,
            env=os.environ | variables,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
