local headers = require("headers")

return {
  on_response = function(_, step, response)
    headers.change(response, step)
  end,
}
