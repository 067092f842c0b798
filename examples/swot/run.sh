#!/bin/sh
# A SWOT of an invented coffee shop, from its exports.
. "$(dirname "$0")/../scratch.sh"

python3 "$here/make_exports.py" "$scratch"
citeproof swot --store "Larkspur Coffee" \
    --orders "$scratch/orders.csv" --products "$here/products.csv" --inventory "$here/inventory.csv" \
    --reviews "$scratch/reviews.csv" --competitors "$here/competitors.csv" --signals "$here/signals.json" "$@"
