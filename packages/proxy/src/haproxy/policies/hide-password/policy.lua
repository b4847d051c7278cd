local headers = require("headers")

return {
  on_request = function(exchange)
    -- A login or an auth server may have put a token of its own there.
    if exchange:header("authorization") == exchange.original:header("authorization") then
      headers.of_request(exchange.txn):remove("authorization")
    end
  end,
}
