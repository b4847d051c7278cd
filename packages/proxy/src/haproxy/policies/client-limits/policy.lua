local addresses = require("addresses")
local buckets = require("buckets")

local client_limits = {}

local function track(exchange, step)
  local key = exchange.original:client().key
  exchange.tracker = nil
  if key and addresses.within(key, step.exempt) then
    return nil
  end
  return buckets.track(exchange, step.scope .. (key or ""))
end

local function count(exchange, step)
  local is_crowded =
    step.concurrent and exchange.txn.f:sc_conn_cur(exchange.tracker) > step.concurrent
  return not is_crowded and buckets.fill(exchange, step.buckets) or { status = step.status }
end

function client_limits.on_request(exchange, step)
  if step.scope then
    return track(exchange, step)
  end
  return exchange.tracker and count(exchange, step)
end

return client_limits
