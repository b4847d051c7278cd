local headers = require("headers")

return {
  on_request = function(exchange)
    local request = headers.of_request(exchange.txn)
    for name in pairs(exchange.original.headers) do
      if name:find("[^%w-]") then
        request:remove(name)
      end
    end
  end,
}
