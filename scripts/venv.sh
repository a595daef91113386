# Sourced by the other scripts. Enters the checkout, makes .venv if it is missing or older than
# pyproject.toml, and puts it first on the PATH.
cd "$(dirname "$0")/.."

if [ ! -e .venv/installed ] || [ pyproject.toml -nt .venv/installed ]; then
    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "Python 3.11 or later is needed. Name yours, as in: PYTHON=python3.12 $0" >&2
        exit 1
    fi
    echo "Installing into .venv; this happens once." >&2
    [ -x .venv/bin/pip ] || "$python" -m venv .venv
    .venv/bin/python -m pip install --quiet --disable-pip-version-check --editable '.[mpich,all,test]'
    touch .venv/installed
fi

PATH=$PWD/.venv/bin:$PATH
