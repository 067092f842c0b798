# Sourced by the market examples. Their invented figures must not become a real store's latest exports and reports,
# so they run on a local stack of their own, which is removed at the end. EXAMPLE_HOME names one to keep.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
chmod 755 "$scratch"
unset CITEPROOF_URL CITEPROOF_API_KEY
export CITEPROOF_HOME="${EXAMPLE_HOME:-$scratch/home}"
# The fetcher reads only public addresses, and the X-Ray's shop is on this machine.
export CITEPROOF_INTRANET_HOSTS=127.0.0.1
shop=
tidy() {
    [ -z "$shop" ] || kill "$shop"
    [ -n "${EXAMPLE_HOME:-}" ] || citeproof down >/dev/null 2>&1
    rm -rf "$scratch"
}
trap tidy EXIT
