#!/bin/sh
# An X-Ray of an invented competitor, whose shop is served on this machine, against the store of the SWOT example.
. "$(dirname "$0")/../scratch.sh"

python3 "$here/../swot/make_exports.py" "$scratch"
mkfifo "$scratch/address"
python3 "$here/serve_shop.py" >"$scratch/address" &
shop=$!
read -r address <"$scratch/address"

citeproof xray "$address" --name "Tallow & Finch" --source "$here/press" \
    --products "$here/../swot/products.csv" --reviews "$scratch/reviews.csv" --currency EUR "$@"
