return {
  on_request = function(exchange)
    local takes_gzip = (exchange:header("accept-encoding") or ""):lower():find("gzip", 1, true)
    exchange.compresses = takes_gzip and not exchange:header("upgrade") and not exchange:is_grpc()
  end,
}
