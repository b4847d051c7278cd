#!/bin/bash
# A proxy container's first process. The container ends with it, so it outlasts the agent: HAProxy
# keeps serving while an agent that died is started again. As PID 1, bash also reaps old workers.
set -u

# A DNS lookup blocks one of Node's threads, and may have only half of them.
export UV_THREADPOOL_SIZE=${UV_THREADPOOL_SIZE:-16}

readonly BAD_FLAGS=2
stopping=false
agent=

stop_agent() { kill -TERM "$agent" 2>/dev/null; }
trap 'stopping=true; stop_agent' TERM INT

while :; do
  holdfast "$@" &
  agent=$!
  # An agent started after the signal needs a moment to find HAProxy before it can drain it.
  if $stopping; then sleep 3 && stop_agent; fi

  # A signal interrupts wait, so wait until the agent is really gone.
  while kill -0 "$agent" 2>/dev/null; do wait "$agent"; done
  wait "$agent"
  status=$?

  if ((status == BAD_FLAGS)) || { $stopping && ((status == 0)); }; then exit "$status"; fi
  echo "holdfast-proxy-pod: the agent exited with status $status; starting it again" >&2
  sleep 1
done
