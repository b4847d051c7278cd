-- Only a rule can tie a request to an entry of the stick table, so the plan pauses for it.
local addresses = require("addresses")

return {
  on_request = function(exchange, step)
    local key = exchange.original:client().key
    exchange.tracked = not (key and addresses.within(key, step.exempt))
    return exchange.tracked and { pause = { ["txn.client"] = step.scope .. (key or "") } } or nil
  end,
}
