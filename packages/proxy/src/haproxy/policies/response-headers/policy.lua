local templates = require("templates")

return {
  on_response = function(exchange, step, response)
    templates.edit_headers(exchange, response, step.edits)
  end,
}
