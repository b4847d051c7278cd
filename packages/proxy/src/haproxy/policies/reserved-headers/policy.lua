local headers = require("headers")

return {
  on_request = function(exchange, step)
    local request = headers.of_request(exchange.txn)
    headers.remove_lookalikes(request, exchange.original.headers, step.names)
    for _, name in ipairs(step.names) do
      request:remove(name)
    end
  end,
}
