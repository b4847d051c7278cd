local BodyMeter = require("policies.body-limit.meter")

local body_limit = {}

core.register_filter("body_meter", BodyMeter, function(class)
  return class
end)

function body_limit.on_request(exchange, step)
  local fetch = exchange.txn.f
  local length = tonumber(exchange:header("content-length"))
    or exchange:is_true("internal_htx_has_eom") and fetch:req_body_size()
  if length then
    return length > step.bytes and { status = 413 } or nil
  end
  -- What follows a WebSocket's handshake over HTTP/2 is not a body.
  if exchange:header("transfer-encoding") or not exchange:header("upgrade") then
    exchange.txn:set_var("txn.body_limit", step.bytes)
    exchange.detour = true
  end
end

return body_limit
