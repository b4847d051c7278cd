local headers = require("headers")
local templates = require("templates")

return {
  on_request = function(exchange, step)
    local request = headers.of_request(exchange.txn)
    headers.remove_lookalikes(request, exchange.original.headers, step.names)
    templates.set_headers(exchange, request, step.headers)
  end,
}
