local endpoints = require("endpoints")
local templates = require("templates")

local affinity = {}

function affinity.on_request(exchange, step)
  function exchange.steer(shares, picked)
    if step.key then
      local key = templates.line(exchange, step.key)
      endpoints.use(exchange, endpoints.by_hash(exchange, picked.backend, key))
      return picked
    end
    local token = exchange.original:cookie(step.name)
    local share, endpoint, is_known = endpoints.by_token(exchange, token, shares, picked)
    endpoints.use(exchange, endpoint)
    exchange.affinity_token = not is_known and endpoint and endpoint.token
    return share
  end
end

function affinity.on_response(exchange, step, response)
  if exchange.affinity_token then
    local secure = (step.secure or exchange.original.scheme == "https") and "; Secure" or ""
    local cookie = step.name .. "=" .. exchange.affinity_token .. step.attributes .. secure
    response:add("set-cookie", cookie)
  end
end

return affinity
