local templates = require("templates")

return {
  on_response = function(exchange, step, response)
    templates.set_headers(exchange, response, step.headers)
  end,
}
