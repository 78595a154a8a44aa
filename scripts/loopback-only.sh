#!/bin/sh
# Runs a command in a new network namespace, whose only interface is loopback. It needs no root.
if ! unshare --map-root-user --net ip link set lo up; then
  echo 'The real programs need Linux with user namespaces, unshare (util-linux) and ip (iproute2).' >&2
  exit 1
fi
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
