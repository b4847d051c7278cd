local headers = require("headers")
local paths = require("paths")

return {
  on_request = function(exchange, step)
    local txn = exchange.txn
    if step.host then
      headers.of_request(txn):set("host", step.host)
    end
    if step.path then
      local path = paths.changed(exchange:path(), step.path)
      assert(txn.http:req_set_path(path), "a path does not fit in the buffer")
    end
  end,
}
