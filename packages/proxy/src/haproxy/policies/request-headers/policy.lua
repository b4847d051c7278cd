local headers = require("headers")
local templates = require("templates")

return {
  on_request = function(exchange, step)
    local request = headers.of_request(exchange.txn)
    if step.guarded[1] then
      headers.remove_lookalikes(request, exchange.original.headers, step.guarded)
    end
    templates.edit_headers(exchange, request, step.edits)
  end,
}
