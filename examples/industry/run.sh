#!/bin/sh
# A report on a market, from three invented sources, two of which disagree on its size.
. "$(dirname "$0")/../scratch.sh"

citeproof industry "specialty coffee" --region Germany --source "$here/sources" "$@"
