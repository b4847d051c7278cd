return {
  on_request = function(exchange, step)
    exchange.txn:set_var("txn.timeout", step.silence)
    exchange.txn:set_var("txn.tunnel_timeout", step.silence)
  end,
}
