"""Random calls, across threads and forks, against a model. TEST_SEEDS asks for more sequences."""

import os

import pytest

from call_model import Model
from support import build, profile

MOVED = ["READS", "WRITES", "BYTES_READ", "BYTES_WRITTEN", "MAX_BYTE_READ", "MAX_BYTE_WRITTEN"]
PREDICTED = {
    "POSIX": [*MOVED, "OPENS", "DUPS", "SEEKS", "STATS", "RENAME_SOURCES", "RENAME_TARGETS"],
    "STDIO": [*MOVED, "OPENS", "SEEKS", "FLUSHES"],
    "META": ["UNLINKS", "TRUNCATES", "FAILURES"],
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_SEEDS", "25"))))
def test_counters_equal_the_model_s(tmp_path, seed):
    model = Model(tmp_path, seed)
    for folder in model.folders:
        folder.mkdir()
        model.count("POSIX", str(folder), "OPENS")
    model.draw(400)
    job = profile(tmp_path, build("scripted.c"), stdin="".join(model.script))

    counted = {
        (record.module, record.name, counter): record[counter]
        for record in job.records
        if record.name.startswith(f"{tmp_path}/")
        for counter in PREDICTED.get(record.module, [])
        if record[counter]
    }
    predicted = {
        (module, name, counter): value
        for (module, name), counters in model.counters.items()
        for counter, value in counters.items()
        if value
    }
    assert counted == predicted
