#!/bin/sh
# install.sh SERVICE FOLDER: a new Python environment with one service and only what it depends on.
# Run it from the project's root, with uv on PATH. requirements.txt pins each version and its hashes.
set -eu
service=${1:?name a service, or cli}
folder=${2:?name the folder to make}
case $service in
    cli) member=cli program=citeproof ;;
    *) member=services/$service program=citeproof-$service ;;
esac
test -d "$member" || { echo "there is no service named $service" >&2; exit 2; }

uv venv --quiet --no-project --python python3 "$folder"
# uv's cache would hand back an old build of a library whose pyproject.toml has not changed.
set --
for library in libs/* services/*; do set -- "$@" --refresh-package "citeproof-${library#*/}"; done
uv pip install --quiet --python "$folder/bin/python" --constraints requirements.txt \
    --no-editable --compile-bytecode "$@" "./$member"
# An image's CMD cannot be made from a build argument, so it calls this name.
ln -s "$program" "$folder/bin/citeproof-main"
