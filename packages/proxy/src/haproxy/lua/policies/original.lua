local Original = require("original")

return {
  on_request = function(exchange)
    exchange.original = Original.of(exchange)
  end,
}
