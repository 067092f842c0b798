#!/bin/sh
# secrets.sh FILE: new passwords for the compose file and the development overlay. An existing FILE is kept.
set -eu
file=${1:?name the file to write}
test ! -e "$file" || exit 0

# It starts with a letter, or NATS would read it as a number.
password() { printf 'p%s' "$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"; }
postgres=$(password)
nats=$(password)
umask 077
cat > "$file" <<END
POSTGRES_PASSWORD=$postgres
NATS_SERVICES_PASSWORD=$nats
GRAFANA_PASSWORD=$(password)
CITEPROOF_DATABASE_URL=postgresql://citeproof:$postgres@postgres/citeproof
CITEPROOF_BROKER_URL=nats://_services:$nats@nats:4222
END
