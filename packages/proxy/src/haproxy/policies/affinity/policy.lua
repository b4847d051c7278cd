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
    return endpoints.follow(exchange, exchange.original:cookie(step.name), shares, picked)
  end
end

function affinity.on_response(exchange, step, response)
  local token = not step.key and endpoints.new_token(exchange)
  if token then
    local secure = (step.secure or exchange.original.scheme == "https") and "; Secure" or ""
    local cookie = step.name .. "=" .. token .. step.attributes .. secure
    response:add("set-cookie", cookie)
  end
end

return affinity
