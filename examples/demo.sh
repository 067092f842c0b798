#!/bin/sh
# Checks a memo against an annual report, then shows a dispute, an unverified claim, a brief and a refusal.
# Everything in the sources is invented.
set -eu
cd "$(dirname "$0")"

show() {
    printf '\n\n$ citeproof'
    for word in "$@"; do
        case $word in
            *" "*) printf ' "%s"' "$word" ;;
            *) printf ' %s' "$word" ;;
        esac
    done
    printf '\n\n'
    citeproof "$@"
}

show add desk/files --collection demo-report
printf '\n\n$ cat desk/memo.md\n\n'
cat desk/memo.md
show check --file desk/memo.md --collection demo-report

show add corpus --collection demo
show check "Air pollution around the Port of Velmora fell in 2025." --collection demo
show check "The Port of Velmora owns a fleet of cruise ships." --collection demo
show ask "Why did container traffic at the Port of Velmora grow?" --collection demo
show ask "Who designed the city's opera house?" --collection demo
