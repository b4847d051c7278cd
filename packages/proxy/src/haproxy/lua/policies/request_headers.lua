local headers = require("headers")

return {
  on_request = function(exchange, step)
    headers.change(headers.of_request(exchange.txn), step)
  end,
}
