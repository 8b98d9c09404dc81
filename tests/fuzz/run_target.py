"""Fuzz one parser with atheris: python tests/fuzz/run_target.py TARGET SECONDS FOLDER

FOLDER keeps the corpus, and any input that fails. run.sh does this for every parser, with the
compiled core under coverage and the sanitizers.
"""

import sys
from pathlib import Path

CAPS = ["-rss_limit_mb=2048", "-malloc_limit_mb=1024", "-timeout=30", "-max_len=4096"]


def main(name, seconds, folder):
    import atheris

    with atheris.instrument_imports(include=["hashlife", "targets"]):
        from targets import TARGETS

        import hashlife.formats.archive

    hashlife.configure(memory="256MB", threads=1)
    target, seeds = TARGETS[name]
    corpus = Path(folder, name)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", f"-artifact_prefix={corpus}-", *CAPS]
    atheris.Setup([sys.argv[0], str(corpus), *options], target)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
