-- A session is an endpoint's token. One with a lifetime also has a dot and the time of its end.
local endpoints = require("endpoints")

local persistence = {}

local function token_of(exchange, step)
  local original = exchange.original
  local session = original[step.carrier](original, step.name) or ""
  local token, ends = session:match("^([^.]+)%.?(%d*)$")
  local lasts = not step.lifetimeSeconds or (tonumber(ends or "") or 0) > exchange.txn.f:date()
  return lasts and token or nil
end

function persistence.on_request(exchange, step)
  function exchange.steer(shares, picked)
    return endpoints.follow(exchange, token_of(exchange, step), shares, picked)
  end
end

function persistence.on_response(exchange, step, response)
  local session = endpoints.new_token(exchange)
  if session and step.lifetimeSeconds then
    session = session .. "." .. exchange.txn.f:date() + step.lifetimeSeconds
  end
  if session and step.carrier == "header" then
    response:set(step.name, session)
  elseif session then
    local max_age = step.permanent and "; Max-Age=" .. step.lifetimeSeconds or ""
    local secure = exchange.original.scheme == "https" and "; Secure" or ""
    local attributes = "; Path=/; HttpOnly" .. max_age .. secure
    response:add("set-cookie", step.name .. "=" .. session .. attributes)
  end
end

return persistence
