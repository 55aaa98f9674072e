#!/bin/sh
# Installs Scorekeeper and Caddy as systemd services, on Debian 12 or Ubuntu 24.04 and later.
# Run it again to upgrade, or after changing .env. It never touches the games.
set -eu
cd "$(dirname "$0")"

fail() {
  echo "$1" >&2
  exit 2
}

[ "$(id -u)" = 0 ] || fail "Run this as root: sudo $0"
[ -f .env ] || fail "There is no $PWD/.env. Copy example.env to that name, and fill it in."
grep -Eq '^DOMAIN=[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+$' .env ||
  fail "$PWD/.env needs a line such as DOMAIN=scores.example.org, with no https:// and no slash."
# systemd and the shell both read the file, and they agree only on these forms.
if grep -Env "^(#.*|[A-Z_]+=('[^']*'|[A-Za-z0-9_./:@-]*))?\$" .env >&2; then
  fail "In $PWD/.env, write that line as NAME='value', with no quote inside the value."
fi
chmod 600 .env
domain=$(sed -n 's/^DOMAIN=//p' .env)

umask 022
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq caddy curl python3-venv

# The package is built while the old release still serves, and a failure here leaves that running.
wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT
python3 -m venv "$wheels/venv"
"$wheels/venv/bin/pip" wheel --quiet --wheel-dir "$wheels" "..[postgres]"

[ ! -f /etc/systemd/system/scorekeeper.service ] || systemctl stop scorekeeper
python3 -m venv --clear /opt/scorekeeper
/opt/scorekeeper/bin/pip install --quiet --no-index "$wheels"/*.whl

id scorekeeper >/dev/null 2>&1 ||
  useradd --system --user-group --home-dir /var/lib/scorekeeper --shell /usr/sbin/nologin scorekeeper
install -d -o scorekeeper -g scorekeeper -m 700 /var/lib/scorekeeper /var/lib/scorekeeper/backups
install -m 600 .env /etc/scorekeeper.env
install -D -m 644 Caddyfile /etc/caddy/scorekeeper/Caddyfile
install -D -m 644 systemd/caddy.conf /etc/systemd/system/caddy.service.d/scorekeeper.conf
install -m 644 systemd/scorekeeper.service /etc/systemd/system/
install -m 755 systemd/scorekeeper /usr/local/bin/

systemctl daemon-reload
systemctl enable --quiet scorekeeper caddy
systemctl restart scorekeeper caddy

port=$(sed -n 's/^SCOREKEEPER_PORT=//p' .env | tr -d "'")
curl --silent --fail --retry 60 --retry-delay 2 --retry-all-errors --output /dev/null \
  "http://127.0.0.1:${port:-8000}/health" ||
  fail "Scorekeeper did not start. To see why, run: journalctl -u scorekeeper -n 30"
echo "Scorekeeper is running. Open https://$domain in a minute, when Caddy has its certificate."
