return {
  on_request = function(exchange, step)
    exchange:keep_path(step.keeps)
  end,
}
