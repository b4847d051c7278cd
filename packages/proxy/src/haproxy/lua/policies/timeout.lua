-- Only a backend can set the server timeout, so its rule reads this variable.
return {
  on_request = function(exchange, step)
    exchange.txn:set_var("txn.timeout", step.ms)
  end,
}
