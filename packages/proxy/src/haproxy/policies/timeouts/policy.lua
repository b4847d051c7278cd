local timeouts = {}

local function now_ms()
  local now = core.now()
  return now.sec * 1000 + now.usec // 1000
end

function timeouts.on_request(exchange, step)
  exchange.txn:set_var("txn.timeout", step.silence)
  if step.tunnel then
    exchange.txn:set_var("txn.tunnel_timeout", step.tunnel)
  end
  exchange.deadline = step.deadline and now_ms() + step.deadline
end

-- Retries or a slow upload can outlast the request's time with no silence that long.
function timeouts.on_response(exchange)
  return exchange.deadline and now_ms() > exchange.deadline and { status = 504 } or nil
end

return timeouts
