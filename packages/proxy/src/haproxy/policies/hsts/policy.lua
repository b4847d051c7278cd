return {
  on_response = function(exchange, step, response)
    if exchange.original.scheme == "https" then
      response:set("strict-transport-security", step.value)
    end
  end,
}
