"""Runs sweep.py on a core that was built for it. .ci/sanitize makes one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import sweep

import hashlife

EXTENT = os.environ["HASHLIFE_SWEEP"]
FOLDERS = [Path(hashlife.__file__).parents[1], Path(__file__).parents[1]]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("job", sweep.JOBS)
def test_any_allocation_may_fail(job, threads):
    finished = subprocess.run(
        [sys.executable, sweep.__file__, job, str(threads), EXTENT],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, FOLDERS))},
    )
    print(finished.stdout)
    assert finished.returncode == 0
