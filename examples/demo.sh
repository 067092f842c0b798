#!/bin/sh
# Four verdicts, a brief and a refusal, on the invented corpus beside this script.
set -eu
cd "$(dirname "$0")"

show() {
    printf '\n\n$ citeproof %s "%s"\n\n' "$1" "$2"
    citeproof "$1" "$2" --collection demo
}

show add corpus
show check "The Port of Velmora handled 4.2 million containers in 2025."
show check "The Port of Velmora employs 5,000 people."
show check "Air pollution around the Port of Velmora fell in 2025."
show check "The Port of Velmora owns a fleet of cruise ships."
show ask "Why did container traffic at the Port of Velmora grow?"
show ask "Who designed the city's opera house?"
