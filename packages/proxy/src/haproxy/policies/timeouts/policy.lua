local timeouts = {}

function timeouts.on_request(exchange, step)
  exchange.txn:set_var("txn.timeout", step.silence)
  if step.tunnel then
    exchange.txn:set_var("txn.tunnel_timeout", step.tunnel)
  end
  exchange.deadline = step.deadline and exchange.txn.f:date(0, "ms") + step.deadline
end

-- Retries or a slow upload can outlast the request's time with no silence that long.
function timeouts.on_response(exchange)
  return exchange:ms_left() < 0 and { status = 504 } or nil
end

return timeouts
