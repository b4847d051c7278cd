local templates = require("templates")

return {
  on_request = function(exchange, step)
    local original = exchange.original
    if original.scheme == "https" then
      return nil
    end
    local target = original.path .. original.search
    if step.dropFinalSlash and original.search == "" then
      target = target:match("^(.+)/$") or target
    end
    return templates.redirect(exchange, step.status, { "https://", original.host, target })
  end,
}
