-- HAProxy has no deadlines, only a limit on a backend's silence, which a backend rule sets.
local timeouts = {}

local function now_ms()
  local now = core.now()
  return now.sec * 1000 + now.usec // 1000
end

function timeouts.on_request(exchange, step)
  exchange.txn:set_var("txn.timeout", step.silence)
  exchange.deadline = step.request and now_ms() + step.request
end

-- Retries or a slow upload can outlast the request's time with no silence that long.
function timeouts.on_response(exchange)
  return exchange.deadline and now_ms() > exchange.deadline and { status = 504 } or nil
end

return timeouts
